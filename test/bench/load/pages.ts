import { Connection, type Reply } from './connection.ts';
import { elapsedMs } from './timing.ts';

export interface PageTimes {
  name: string;
  /** The first request may find nothing cached, so it is kept apart from the rest. */
  firstMs: number;
  laterMs: number[];
  reply: Reply;
}

const readsPerRound = 4;

/** Times GETs by one client, going round all the paths so that no page is asked for twice in a row. */
export async function timePages(
  url: string,
  headers: Record<string, string>,
  paths: Record<string, string>,
  rounds: number,
): Promise<PageTimes[]> {
  await using connection = new Connection(url);
  const get = (path: string) => connection.send({ method: 'GET', path, headers, expect: 200 });

  const pages: (PageTimes & { path: string })[] = [];
  for (const [name, path] of Object.entries(paths)) {
    const start = performance.now();
    const reply = await get(path);
    pages.push({ name, path, reply, firstMs: performance.now() - start, laterMs: [] });
  }
  for (let read = 0; read < rounds * readsPerRound; read++) {
    for (const page of pages) page.laterMs.push(await elapsedMs(() => get(page.path)));
  }
  return pages;
}
