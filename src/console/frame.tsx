import type { VNode } from 'preact';
import { CsrfField, consoleHome, refuseMailSession } from '../signin/signed-in.tsx';
import { Notice, Text } from '../ui/components.tsx';
import { Button } from '../ui/controls.tsx';
import type { Page } from '../ui/layout.tsx';
import { inboxPage } from './inbox-page.tsx';
import { outcomeWords } from './outcomes.ts';
import { type ConsolePage, may, owners, type Screen, type Visit } from './page.ts';
import { ignoreDoubleClick } from './parts/double-click.ts';
import { type Attempt, AttemptContext, RefusalNotice } from './parts/inputs.tsx';
import { VisitContext } from './parts/visit-context.ts';
import { countWaiting, inboxRows } from './store.ts';
import { consoleStyles } from './styles.ts';

/** Groups of links, by label. Each link is shown to the roles that may open its page. */
export type Menu = Record<string, ConsolePage>[];

function Navigation({ visit, menu, waiting }: { visit: Visit; menu: Menu; waiting: number }): VNode {
  const groups = menu.map((group) => Object.entries(group).filter(([, page]) => may(visit, page.roles)));
  return (
    <>
      <Button type="button" compact id="open-menu" popovertarget="menu">
        Menu
      </Button>
      <nav id="menu" popover="auto" aria-label="Console">
        <p class="account">
          <Text>{visit.account.name}</Text>
        </p>
        {groups
          .filter((group) => group.length > 0)
          .map((group) => (
            <ul>
              {group.map(([label, { path }]) => (
                <li>
                  <a href={path} aria-current={visit.path.startsWith(path) ? 'page' : undefined}>
                    {label}
                    {path === inboxPage.path && waiting > 0 && (
                      <span class="count">
                        {waiting < inboxRows ? waiting : `${inboxRows - 1}+`}
                        <span class="unseen"> waiting</span>
                      </span>
                    )}
                  </a>
                </li>
              ))}
            </ul>
          ))}
        <div class="me">
          <p>
            <Text>{visit.person.name}</Text>
          </p>
          <a href="/security">Passkeys and sessions</a>
          <form method="post" action="/signout">
            <CsrfField signedIn={visit} />
            <button type="submit">Sign out</button>
          </form>
        </div>
      </nav>
    </>
  );
}

/** What surrounds every page of the console, an error included. */
export async function frameFor(visit: Visit, menu: Menu): Promise<Partial<Page>> {
  const waiting = may(visit, inboxPage.roles) ? await countWaiting(visit.services.db, visit.person, visit.now) : 0;
  return {
    home: consoleHome,
    wide: true,
    styles: consoleStyles,
    scripts: [ignoreDoubleClick],
    masthead: <Navigation visit={visit} menu={menu} waiting={waiting} />,
  };
}

export async function screenBody(visit: Visit, screen: Screen, attempt?: Attempt): Promise<VNode> {
  const { title, lead, buttons, back, body } = screen;
  const readOnly = may(visit, owners) && (await refuseMailSession(visit.services, visit));
  const outcome = outcomeWords(visit.query.done ?? '');
  return (
    <VisitContext.Provider value={visit}>
      <AttemptContext.Provider value={attempt}>
        <header class="heading">
          <div class="stack tight">
            {back && (
              <a class="back" href={back[0]}>
                <Text>{back[1]}</Text>
              </a>
            )}
            <h1>
              <Text>{title}</Text>
            </h1>
            {lead && <p class="muted">{lead}</p>}
          </div>
          {buttons && <div class="row">{buttons}</div>}
        </header>
        {readOnly && <Notice title="You can look, but not make changes">{readOnly.detail}</Notice>}
        {outcome && (
          <div role="status">
            <Notice tone="good">{outcome}</Notice>
          </div>
        )}
        {attempt && <RefusalNotice attempt={attempt} />}
        {body}
      </AttemptContext.Provider>
    </VisitContext.Provider>
  );
}
