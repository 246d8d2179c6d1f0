import { type Route, route } from '../http/route.ts';
import { byId, pageOf } from '../schemas/common.ts';
import { failingMail, failingMailQuery } from '../schemas/mail.ts';
import type { Services } from '../services.ts';
import { listFailingMail, retryMail } from './failing-mail.ts';

export function mailRoutes({ db, writer }: Services): Route[] {
  return [
    route({
      name: 'listFailingMail',
      method: 'get',
      path: '/v1/mail/failing',
      summary: 'List mail whose latest attempt failed, newest first',
      roles: ['admin'],
      query: failingMailQuery,
      response: pageOf(failingMail),
      handle: ({ caller, query }) => listFailingMail(db, caller.accountId, query),
    }),
    route({
      name: 'retryMail',
      method: 'post',
      path: '/v1/mail/:id/retry',
      summary: 'Try a failing mail again now',
      roles: ['admin'],
      params: byId,
      response: failingMail,
      handle: ({ caller, params }) => writer.run(caller, (books) => retryMail(books, params.id)),
    }),
  ];
}
