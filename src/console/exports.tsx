import type { Router, RouterContext } from '@koa/router';
import type { VNode } from 'preact';
import { exportLog } from '../audit/export-log.ts';
import { sendExport } from '../audit/send-export.ts';
import { exportRecords, type RecordKind } from '../decisions/exports.ts';
import { Refusal } from '../kernel/refusal.ts';
import { validate } from '../kernel/validate.ts';
import { type DecisionFilters, exportQuery } from '../schemas/decisions.ts';
import type { Services } from '../services.ts';
import { consoleHome, requireSignIn, signedInOf } from '../signin/signed-in.tsx';
import { Button } from '../ui/controls.tsx';
import { sendRefusal } from '../ui/error-page.tsx';
import { readers } from './page.ts';
import { withQuery } from './parts/forms.tsx';

const recordKinds: RecordKind[] = ['decisions', 'orders', 'ledger'];

export const logExportPath = '/console/exports/log';

/** The downloads hold every row that the filters match, not only the page in view. */
export function ExportButtons({ of, filters }: { of: RecordKind; filters?: DecisionFilters }): VNode {
  const link = (format: string): string => withQuery(`/console/exports/${of}`, { ...filters, format });
  return (
    <>
      <Button compact href={link('csv')}>
        Export CSV
      </Button>
      <Button compact href={link('jsonl')}>
        Export JSON Lines
      </Button>
    </>
  );
}

export function serveExports(router: Router, services: Services): void {
  const guard = requireSignIn(services, { roles: readers });
  const accountId = (ctx: RouterContext): string => signedInOf(ctx).account.id;
  for (const kind of recordKinds) {
    router.get(`/console/exports/${kind}`, guard, async (ctx) => {
      const query = validate(exportQuery, ctx.query);
      if (query instanceof Refusal) return sendRefusal(ctx, query, { home: consoleHome });
      sendExport(ctx, await exportRecords(services, accountId(ctx), kind, query));
    });
  }
  router.get(logExportPath, guard, async (ctx) => sendExport(ctx, await exportLog(services, accountId(ctx))));
}
