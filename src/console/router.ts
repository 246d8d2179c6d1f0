import type { Router } from '@koa/router';
import { notFound } from '../kernel/refusal.ts';
import type { Services } from '../services.ts';
import { consoleHome, requireSignIn, signedInOf } from '../signin/signed-in.tsx';
import { pageRouter, sendRefusal } from '../ui/error-page.tsx';
import { seeOther } from '../ui/send-page.tsx';
import { agentPage } from './agents/agent-page.tsx';
import { editAgentPage, newAgentPage } from './agents/edit-pages.tsx';
import { agentsPage } from './agents/list-page.tsx';
import { decisionPage } from './decisions/decision-page.tsx';
import { decisionsPage } from './decisions/list-page.tsx';
import { serveExports } from './exports.tsx';
import type { Menu } from './frame.tsx';
import { inboxPage } from './inbox-page.tsx';
import { catalogPage } from './money/catalog-page.tsx';
import { orderPage } from './money/order-page.tsx';
import { ordersPage } from './money/orders-page.tsx';
import { uploadPage } from './money/upload-page.tsx';
import { walletPage } from './money/wallet-page.tsx';
import { may } from './page.ts';
import { servePage } from './serve-page.ts';
import { accountPage } from './settings/account-page.tsx';
import { keysPage } from './settings/keys-page.tsx';
import { mailPage } from './settings/mail-page.tsx';
import { peoplePage } from './settings/people-page.tsx';
import { toolFormPage } from './settings/tool-form-page.tsx';
import { toolsPage } from './settings/tools-page.tsx';
import { webhooksPage } from './settings/webhooks-page.tsx';
import { serveSetup } from './setup/routes.tsx';

const menu: Menu = [
  { Inbox: inboxPage, Decisions: decisionsPage, Orders: ordersPage, Wallet: walletPage },
  { Agents: agentsPage, Catalog: catalogPage, Tools: toolsPage },
  { People: peoplePage, 'API keys': keysPage, Webhooks: webhooksPage, 'Failed mail': mailPage, Settings: accountPage },
];

// A fixed path goes before the pattern that would match it.
const innerPages = [decisionPage, orderPage, newAgentPage, agentPage, editAgentPage, uploadPage, toolFormPage];

export function consoleRouter(services: Services): Router {
  const router = pageRouter(services.log);
  serveSetup(router, services);
  serveExports(router, services);
  for (const page of [...menu.flatMap(Object.values), ...innerPages]) servePage(router, services, menu, page);
  router.get(consoleHome, requireSignIn(services), (ctx) =>
    seeOther(ctx, may(signedInOf(ctx), inboxPage.roles) ? inboxPage.path : decisionsPage.path),
  );
  router.all(`${consoleHome}/*rest`, (ctx) => sendRefusal(ctx, notFound('page'), { home: consoleHome }));
  return router;
}
