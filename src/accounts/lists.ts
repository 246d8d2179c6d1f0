import { mapPage, readPage } from '../db/paging.ts';
import type { Reader } from '../db/session.ts';
import type { KeyView, PersonView } from '../schemas/accounts.ts';
import type { AgentView } from '../schemas/agents.ts';
import type { Page, PageQuery } from '../schemas/common.ts';
import { keyView } from './keys.ts';
import { personView } from './people.ts';
import { accountOf, agents, keys, people } from './store.ts';
import { agentView } from './terms.ts';

function oldestFirst(page: PageQuery): PageQuery {
  return { ...page, order: page.order ?? 'asc' };
}

export async function listPeople(reader: Reader, accountId: string, page: PageQuery): Promise<Page<PersonView>> {
  const rows = await readPage(reader, people, oldestFirst(page), (query) =>
    query.where({ accountId, removedAt: null }),
  );
  return mapPage(rows, personView);
}

export async function listKeys(reader: Reader, accountId: string, page: PageQuery): Promise<Page<KeyView>> {
  const rows = await readPage(reader, keys, oldestFirst(page), (query) => query.where({ accountId, revokedAt: null }));
  return mapPage(rows, keyView);
}

export async function listAgents(reader: Reader, accountId: string, page: PageQuery): Promise<Page<AgentView>> {
  const account = await accountOf(reader, accountId);
  const rows = await readPage(reader, agents, oldestFirst(page), (query) => query.where({ accountId }));
  return mapPage(rows, (agent) => agentView(account, agent));
}
