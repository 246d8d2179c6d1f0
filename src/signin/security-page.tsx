import type { ComponentChildren, VNode } from 'preact';
import type { Person } from '../accounts/store.ts';
import { Badge, Card, Notice, Table, Text } from '../ui/components.tsx';
import { Button } from '../ui/controls.tsx';
import type { Page } from '../ui/layout.tsx';
import { Time } from '../ui/time.tsx';
import { CsrfField, consoleFrame, type SignedIn } from './signed-in.tsx';
import type { Passkey, Session, SignInMethod } from './store.ts';

const sessionKinds: Record<SignInMethod, string> = {
  mail: 'Mailed link',
  cli: 'Link from the command line',
  setup: 'First-run set-up',
  passkey: 'Passkey',
};

export function Post({
  signedIn,
  action,
  children,
}: {
  signedIn: SignedIn;
  action: string;
  children: ComponentChildren;
}): VNode {
  return (
    <form method="post" action={action}>
      <CsrfField signedIn={signedIn} />
      <Button compact>{children}</Button>
    </form>
  );
}

export interface Security {
  signedIn: SignedIn;
  passkeys: Passkey[];
  sessions: Session[];
  /** Those who approve for the same agents, and whose mail alone is enough. */
  unprotected: Person[];
}

function Passkeys({ signedIn, passkeys, unprotected }: Security): VNode {
  const { person, account } = signedIn;
  const describe = ({ name, createdAt, usedAt }: Passkey): VNode => (
    <>
      <Text>{name}</Text>
      <p class="muted small">
        {usedAt ? 'Last used' : 'Added'} <Time at={usedAt ?? createdAt} zone={account.timeZone} />
      </p>
    </>
  );
  const remove = ({ id }: Passkey): ComponentChildren =>
    passkeys.length > 1 && (
      <Post signedIn={signedIn} action={`/security/passkeys/${id}/remove`}>
        Remove
      </Post>
    );
  return (
    <Card
      title="Passkeys"
      aside={person.hasPasskey ? <Badge tone="good">On</Badge> : <Badge tone="warn">None yet</Badge>}
    >
      <p>
        {person.hasPasskey
          ? 'Approving and signing in need your passkey. Your mail alone can do neither.'
          : 'Anything that can read your mail can approve as you, an agent included. A passkey stops that.'}
      </p>
      {passkeys.length > 0 && (
        <Table
          label="Your passkeys"
          rows={passkeys}
          columns={[
            { heading: 'Passkey', cell: describe },
            { heading: 'Remove', cell: remove, number: true, unseenHeading: true },
          ]}
        />
      )}
      {person.hasPasskey && unprotected.length > 0 && (
        <Notice tone="warn" title="Mail can still approve for your agents">
          <Text>{unprotected.map(({ name }) => name).join(', ')}</Text> can approve too, with no passkey.
        </Notice>
      )}
      {person.hasPasskey && person.roles.includes('owner') ? (
        <div class="row">
          <Button href={`/security/people/${person.id}`}>Add or replace a passkey</Button>
        </div>
      ) : (
        <>
          <p class="muted small">
            Adding one takes a one-time code, which is never mailed. Get it from an owner who has a passkey, or run{' '}
            <code>countersign login --enrol</code> on the server.
          </p>
          <div class="row">
            <Button href="/enrol">Enter a code</Button>
          </div>
        </>
      )}
    </Card>
  );
}

function Sessions({ signedIn, sessions }: Security): VNode {
  const isThis = ({ id }: Session): boolean => id === signedIn.session.id;
  const describe = (session: Session): VNode => (
    <>
      {sessionKinds[session.method]} {isThis(session) && <Badge tone="info">This browser</Badge>}
      <p class="muted small">
        Since <Time at={session.createdAt} zone={signedIn.account.timeZone} />
      </p>
    </>
  );
  const end = (session: Session): VNode => (
    <Post signedIn={signedIn} action={isThis(session) ? '/signout' : `/security/sessions/${session.id}/end`}>
      Sign out
    </Post>
  );
  return (
    <Card title="Where you are signed in">
      <Table
        label="Your sessions"
        rows={sessions}
        columns={[
          { heading: 'Signed in by', cell: describe },
          { heading: 'Sign out', cell: end, number: true, unseenHeading: true },
        ]}
      />
      {sessions.length > 1 && (
        <Post signedIn={signedIn} action="/security/signout">
          Sign out everywhere
        </Post>
      )}
    </Card>
  );
}

export function Heading({ title, person }: { title: string; person: Person }): VNode {
  return (
    <div class="stack tight">
      <h1>{title}</h1>
      <p class="muted">
        <Text>{person.name}</Text> · <Text>{person.email}</Text>
      </p>
    </div>
  );
}

export function securityPage(security: Security): Page {
  const body = (
    <>
      <Heading title="Your security" person={security.signedIn.person} />
      <Passkeys {...security} />
      <Sessions {...security} />
    </>
  );
  return { ...consoleFrame, title: 'Your security', body };
}
