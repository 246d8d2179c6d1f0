import { Readable } from 'node:stream';
import type { Context } from 'koa';
import type { ExportFormat } from '../schemas/decisions.ts';

/** A file that is made as it is read. No database connection is held between its chunks. */
export interface Export {
  name: string;
  format: ExportFormat;
  chunks: AsyncIterable<string>;
}

export const exportTypes: Record<ExportFormat, string> = { csv: 'text/csv', jsonl: 'application/x-ndjson' };

export const incompleteMark = '\nINCOMPLETE: this export failed before its end.\n';

/** A failure breaks the connection. A proxy or a script may not notice that, so the file itself says so too. */
export function sendExport(ctx: Context, { name, format, chunks }: Export): undefined {
  async function* markedIfBroken(): AsyncGenerator<string> {
    try {
      yield* chunks;
    } catch (error) {
      if (ctx.writable) await new Promise((resolve) => ctx.res.once('close', resolve).write(incompleteMark, resolve));
      throw error;
    }
  }
  ctx.attachment(`${name}.${format}`);
  ctx.set('Content-Type', `${exportTypes[format]}; charset=utf-8`);
  ctx.body = Readable.from(markedIfBroken(), { objectMode: false });
}
