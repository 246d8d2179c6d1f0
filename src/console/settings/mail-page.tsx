import type { VNode } from 'preact';
import { everyPerson } from '../../accounts/store.ts';
import type { Config } from '../../kernel/config.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { validate } from '../../kernel/validate.ts';
import { listFailingMail, retryMail } from '../../mail/failing-mail.ts';
import { mailFolder } from '../../mail/transport.ts';
import { type FailingMail, failingMailQuery } from '../../schemas/mail.ts';
import { Badge, Card, Empty, Notice, Text } from '../../ui/components.tsx';
import { Button } from '../../ui/controls.tsx';
import { type ConsolePage, owners } from '../page.ts';
import { PostForm } from '../parts/forms.tsx';
import { Lead, List, Pager, rowsShown } from '../parts/lists.tsx';
import { When } from '../parts/values.tsx';
import { targetForm } from '../target-form.ts';

export function MailFolderNotice({ config }: { config: Config }): VNode | null {
  if (config.smtpUrl) return null;
  return (
    <Notice title="Mail is written to a folder">
      No mail server is set, so each mail is a file in <code>{mailFolder(config.dataDir)}</code> that a browser opens.
      To send real mail, set <code>COUNTERSIGN_SMTP_URL</code> and start Countersign again.
    </Notice>
  );
}

/** "approval_request" is "Approval request". */
function kindWords({ kind }: FailingMail): string {
  return kind.charAt(0).toUpperCase() + kind.slice(1).replaceAll('_', ' ');
}

export const mailPage: ConsolePage = {
  path: '/console/mail',
  roles: owners,
  async show({ services: { db, config }, account, query }) {
    const asked = validate(failingMailQuery, { limit: rowsShown, cursor: query.cursor });
    if (asked instanceof Refusal) return asked;
    const mail = await listFailingMail(db, account.id, asked);
    const addresses = new Map((await everyPerson(db, account.id)).map(({ id, email }) => [id, email]));
    return {
      title: 'Failed mail',
      lead: 'Mail that could not be delivered is tried again for a while by itself.',
      body: (
        <>
          <MailFolderNotice config={config} />
          <Card>
            <List
              label="Mail that failed"
              rows={mail.data}
              columns={[
                {
                  heading: 'Mail',
                  cell: (row) => (
                    <Lead
                      href={row.kind.startsWith('approval_') ? `/console/decisions/${row.subjectId}` : undefined}
                      under={
                        <>
                          To {addresses.get(row.personId)}
                          <br />
                          <Text>{row.lastError}</Text>
                        </>
                      }
                    >
                      {kindWords(row)}
                    </Lead>
                  ),
                },
                { heading: 'Queued', cell: ({ createdAt }) => <When at={createdAt} /> },
                {
                  heading: 'State',
                  cell: ({ status }) =>
                    status === 'failed' ? <Badge tone="bad">Gave up</Badge> : <Badge tone="warn">Still trying</Badge>,
                },
                {
                  heading: 'Change',
                  unseenHeading: true,
                  number: true,
                  cell: ({ id }) => (
                    <PostForm name="retry" target={id}>
                      <Button compact>Retry now</Button>
                    </PostForm>
                  ),
                },
              ]}
              empty={<Empty title="No mail is failing">If any does, it appears here with the reason.</Empty>}
            />
            <Pager nextCursor={mail.nextCursor} />
          </Card>
        </>
      ),
    };
  },
  forms: {
    retry: { ...targetForm('retrying', retryMail), mailIsEnough: true },
  },
};
