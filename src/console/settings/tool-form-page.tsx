import type { VNode } from 'preact';
import { toolByName } from '../../actions/store.ts';
import { registerTool } from '../../actions/tools.ts';
import { invalidField, notFound, Refusal } from '../../kernel/refusal.ts';
import { type ToolSettings, toolSettings } from '../../schemas/actions.ts';
import { namedTool } from '../../schemas/console.ts';
import { Card } from '../../ui/components.tsx';
import { doneUnless } from '../outcomes.ts';
import { type ConsolePage, owners } from '../page.ts';
import { PostForm, Submit } from '../parts/forms.tsx';
import { DurationInput, Input, Tick } from '../parts/inputs.tsx';
import type { TypedForm } from '../typed-form.ts';

export const effectWords: Record<ToolSettings['effect'], string> = {
  read: 'Reads',
  write: 'Writes',
  delete: 'Deletes',
};

export const riskWords: Record<ToolSettings['risk'], string> = {
  none: 'No lasting effect',
  durable: 'Changes stored data',
  spend: 'Spends money',
  external: 'Reaches the outside',
};

const blankTool: ToolSettings = { ...toolSettings.parse({ title: '-', effect: 'write', risk: 'durable' }), title: '' };

function ToolFields({ name, tool }: { name: string | undefined; tool: ToolSettings }): VNode {
  return (
    <>
      <Card title="The tool">
        <div class="pair">
          <Input
            name="name"
            label="Name"
            hint="As the agent calls it."
            value={name}
            readonly={Boolean(name)}
            required
          />
          <Input name="title" label="Title" hint="As an approver reads it." value={tool.title} required />
          <Input name="effect" label="Effect" value={tool.effect} options={Object.entries(effectWords)} />
          <Input name="risk" label="Risk" value={tool.risk} options={Object.entries(riskWords)} />
        </div>
      </Card>
      <Card title="When it asks">
        <div>
          <Tick
            name="alwaysAsk"
            label="Ask every time"
            hint="A tool that only reads never asks."
            checked={tool.alwaysAsk}
          />
          <Tick
            name="reversible"
            label="It can be undone"
            hint="If it cannot be, it always asks."
            checked={tool.reversible}
          />
          <Tick
            name="plainYes"
            label="A plain “yes” in a chat is enough"
            hint="Never for spending, or after the assistant has read outside content."
            checked={tool.plainYes}
          />
        </div>
        <DurationInput
          name="ttlSeconds"
          label="Time to decide"
          hint="Blank uses the account’s setting."
          seconds={tool.ttlSeconds}
        />
      </Card>
      <Card title="What its parameters say">
        <Input
          name="amountPath"
          label="Where the amount is"
          hint="A JSON Pointer to a number of minor units, such as /budget/amountMinor. Needed if it spends."
          value={tool.amountPath}
        />
        <Input
          name="countPath"
          label="Where the things that it affects are"
          hint="A JSON Pointer to a number or a list, such as /ids."
          value={tool.countPath}
        />
        <Input name="bulkFrom" label="How many make it a bulk change, which always asks" value={tool.bulkFrom} />
      </Card>
    </>
  );
}

function readTool(typed: TypedForm): Record<keyof ToolSettings | 'name', unknown> {
  return {
    name: typed.text('name'),
    title: typed.text('title'),
    effect: typed.text('effect'),
    risk: typed.text('risk'),
    reversible: typed.has('reversible'),
    alwaysAsk: typed.has('alwaysAsk'),
    plainYes: typed.has('plainYes'),
    amountPath: typed.text('amountPath') || null,
    countPath: typed.text('countPath') || null,
    bulkFrom: typed.whole('bulkFrom') ?? undefined,
    ttlSeconds: typed.seconds('ttlSeconds'),
  };
}

/** A tool's name may hold slashes and dots, so it goes in the query. Without one, the form registers a new tool. */
export const toolFormPage: ConsolePage = {
  path: '/console/tools/edit',
  roles: owners,
  async show({ services, account, query: { name } }) {
    const tool = name === undefined ? blankTool : (await services.db.one(toolByName.of(account.id, name)))?.settings;
    if (!tool) return notFound('tool');
    return {
      title: name === undefined ? 'Register a tool' : 'Edit the tool',
      back: ['/console/tools', 'Tools'],
      body: (
        <div class="narrow">
          <PostForm name="save" query={{ name }}>
            <ToolFields name={name} tool={tool} />
            <Submit>Save the tool</Submit>
          </PostForm>
        </div>
      ),
    };
  },
  forms: {
    save: {
      async submit({ services, origin, query }, typed) {
        const input = typed.check(namedTool, readTool(typed));
        if (input instanceof Refusal) return input;
        const { name, ...settings } = input;
        const saved = await services.writer.run(origin, async (books) => {
          const isAnother = name !== query.name && (await books.one(toolByName.of(books.accountId, name)));
          if (isAnother) return invalidField('name', 'This tool is already registered. Edit it from the list.');
          return registerTool(books, name, settings);
        });
        return doneUnless(saved, '/console/tools', 'saved');
      },
    },
  },
};
