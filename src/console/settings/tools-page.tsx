import { listTools, removeTool, whenItAsks } from '../../actions/tools.ts';
import { Refusal } from '../../kernel/refusal.ts';
import type { ToolSettings } from '../../schemas/actions.ts';
import { Badge, Card, Empty, Text, type Tone } from '../../ui/components.tsx';
import { Button } from '../../ui/controls.tsx';
import { type ConsolePage, may, owners, readers } from '../page.ts';
import { Confirm, withQuery } from '../parts/forms.tsx';
import { Labelled, Lead, List, Pager, pageAsked } from '../parts/lists.tsx';
import { targetForm } from '../target-form.ts';
import { effectWords, riskWords, toolFormPage } from './tool-form-page.tsx';

const effectTones: Record<ToolSettings['effect'], Tone> = { read: 'neutral', write: 'info', delete: 'bad' };

export const toolsPage: ConsolePage = {
  path: '/console/tools',
  roles: readers,
  async show(visit) {
    const asked = pageAsked(visit);
    if (asked instanceof Refusal) return asked;
    const tools = await listTools(visit.services.db, visit.account.id, asked);
    const isOwner = may(visit, owners);
    return {
      title: 'Tools',
      lead: 'An owner says how risky each tool is. A call to any other tool always asks.',
      buttons: isOwner && (
        <Button kind="primary" href={toolFormPage.path}>
          Register a tool
        </Button>
      ),
      body: (
        <Card>
          <List
            label="Tools"
            rows={tools.data}
            columns={[
              {
                heading: 'Tool',
                cell: ({ name, title }) => (
                  <Lead href={isOwner ? withQuery(toolFormPage.path, { name }) : undefined} under={<code>{name}</code>}>
                    <Text>{title}</Text>
                  </Lead>
                ),
              },
              { heading: 'Risk', cell: ({ risk }) => riskWords[risk] },
              { heading: 'Asks', cell: (tool) => <Labelled as="Asks:">{whenItAsks(tool)}</Labelled> },
              {
                heading: 'Effect',
                cell: ({ effect }) => <Badge tone={effectTones[effect]}>{effectWords[effect]}</Badge>,
              },
              isOwner && {
                heading: 'Change',
                unseenHeading: true,
                number: true,
                cell: ({ name }) => (
                  <Confirm name="remove" target={name} verb="Remove" thing={name} compact>
                    Every call to it will then ask, as a tool whose risk is unknown.
                  </Confirm>
                ),
              },
            ]}
            empty={
              <Empty title="No tools are registered">
                Once an owner registers one, reads pass freely and approvers see what a call would do.
              </Empty>
            }
          />
          <Pager nextCursor={tools.nextCursor} />
        </Card>
      ),
    };
  },
  forms: {
    remove: targetForm('unregistered', removeTool),
  },
};
