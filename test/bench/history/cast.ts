import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createApp } from '../../../src/app.ts';
import type { Services } from '../../../src/services.ts';
import { type Call, sendOnce } from '../load/connection.ts';
import { type Account, fullMandate, furnishAccount } from '../product/account.ts';
import { createOwner } from '../product/in-process.ts';

/** An account with a second agent and a second approver, so that a filter has something to leave out. */
export interface Cast extends Account {
  assistantId: string;
  assistantKey: string;
  deputyId: string;
}

export async function createCast(services: Services): Promise<Cast> {
  await using server = createServer(createApp(services).handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const account = await furnishAccount(url, await createOwner(services));
  const asAdmin = async (call: Call) => (await sendOnce(url, { ...call, key: account.adminKey })).json();
  const create = (path: string, json: object) => asAdmin({ method: 'POST', path, json, expect: 201 });

  const deputy = await create('/v1/people', { email: 'deputy@example.com', name: 'Deputy', roles: ['approver'] });
  const principalIds = [account.ownerId, deputy.id];
  const assistant = await create('/v1/agents', { name: 'Assistant', principalIds, mandate: fullMandate });
  return { ...account, assistantId: assistant.id, assistantKey: assistant.key, deputyId: deputy.id };
}
