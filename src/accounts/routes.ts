import { type Route, route } from '../http/route.ts';
import { notFound } from '../kernel/refusal.ts';
import { account, accountChanges, issuedKey, key, newKey, newPerson, person } from '../schemas/accounts.ts';
import { byId, pageOf, pageQuery } from '../schemas/common.ts';
import type { Services } from '../services.ts';
import { accountView, updateAccount } from './account.ts';
import { issueKey, keyView, revokeKey } from './keys.ts';
import { listKeys, listPeople } from './lists.ts';
import { addPerson, personView, removePerson } from './people.ts';
import { accountOf, keyById, personById } from './store.ts';

export function accountRoutes({ db, writer }: Services): Route[] {
  return [
    route({
      name: 'getAccount',
      method: 'get',
      path: '/v1/account',
      summary: "Read the account's settings",
      roles: ['admin', 'auditor'],
      response: account,
      handle: async ({ caller }) => accountView(await accountOf(db, caller.accountId)),
    }),
    route({
      name: 'updateAccount',
      method: 'patch',
      path: '/v1/account',
      summary: "Change the account's settings",
      roles: ['admin'],
      body: accountChanges,
      response: account,
      handle: ({ caller, body }) => writer.run(caller, (books) => updateAccount(books, body)),
    }),
    route({
      name: 'addPerson',
      method: 'post',
      path: '/v1/people',
      summary: 'Add an owner, approver or auditor',
      roles: ['admin'],
      body: newPerson,
      statuses: [201],
      response: person,
      handle: ({ caller, body }) => writer.run(caller, (books) => addPerson(books, body)),
    }),
    route({
      name: 'listPeople',
      method: 'get',
      path: '/v1/people',
      summary: 'List the people who have not been removed',
      roles: ['admin'],
      query: pageQuery,
      response: pageOf(person),
      handle: ({ caller, query }) => listPeople(db, caller.accountId, query),
    }),
    route({
      name: 'getPerson',
      method: 'get',
      path: '/v1/people/:id',
      summary: 'Read a person',
      roles: ['admin'],
      params: byId,
      response: person,
      async handle({ caller, params }) {
        const found = await db.own(caller.accountId, personById.of(params.id));
        return found ? personView(found) : notFound('person');
      },
    }),
    route({
      name: 'removePerson',
      method: 'delete',
      path: '/v1/people/:id',
      summary: 'Remove a person, who can then no longer decide or sign in',
      roles: ['admin'],
      params: byId,
      response: person,
      handle: ({ caller, params }) => writer.run(caller, (books) => removePerson(books, params.id)),
    }),
    route({
      name: 'issueKey',
      method: 'post',
      path: '/v1/keys',
      summary: 'Make an admin, auditor or host key',
      roles: ['admin'],
      body: newKey,
      statuses: [201],
      response: issuedKey,
      handle: ({ caller, body }) => writer.run(caller, (books) => issueKey(books, body)),
    }),
    route({
      name: 'listKeys',
      method: 'get',
      path: '/v1/keys',
      summary: 'List the keys that have not been revoked',
      roles: ['admin'],
      query: pageQuery,
      response: pageOf(key),
      handle: ({ caller, query }) => listKeys(db, caller.accountId, query),
    }),
    route({
      name: 'getKey',
      method: 'get',
      path: '/v1/keys/:id',
      summary: 'Read a key, without its secret',
      roles: ['admin'],
      params: byId,
      response: key,
      async handle({ caller, params }) {
        const found = await db.own(caller.accountId, keyById.of(params.id));
        return found ? keyView(found) : notFound('key');
      },
    }),
    route({
      name: 'revokeKey',
      method: 'delete',
      path: '/v1/keys/:id',
      summary: 'Revoke a key',
      roles: ['admin'],
      params: byId,
      response: key,
      handle: ({ caller, params }) => writer.run(caller, (books) => revokeKey(books, params.id)),
    }),
  ];
}
