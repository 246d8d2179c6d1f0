import type { Command } from 'commander';
import { sizes } from '../kernel/sizes.ts';
import type { Page, PageQuery } from '../schemas/common.ts';

/** A whole list, in the shape of the API's last page. For lists that people keep by hand, which stay short. */
export async function allPages<Item>(read: (page: PageQuery) => Promise<Page<Item>>): Promise<Page<Item>> {
  const data: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await read({ limit: sizes.pageRows, cursor });
    data.push(...page.data);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return { data, nextCursor: null };
}

export const pagingNames = { limit: '--limit', cursor: '--cursor' };

export function pageOptions(command: Command): Command {
  return command
    .option('--limit <rows>', `up to ${sizes.pageRows}`, '20')
    .option('--cursor <cursor>', 'where the page before ended');
}

/** The line that follows a table with more rows to come. */
export function moreRows({ nextCursor }: Page<unknown>): string {
  return nextCursor ? `\n\nFor more, add --cursor ${nextCursor}` : '';
}
