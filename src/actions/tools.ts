import type { Books } from '../db/books.ts';
import { mapPage, readPage } from '../db/paging.ts';
import type { Reader } from '../db/session.ts';
import { notFound, type Refusal } from '../kernel/refusal.ts';
import type { ToolSettings, ToolView } from '../schemas/actions.ts';
import type { Page, PageQuery } from '../schemas/common.ts';
import { type Tool, toolByName, tools } from './store.ts';

export function toolView({ name, settings, updatedAt }: Tool): ToolView {
  return { name, ...settings, updatedAt };
}

export function whenItAsks({ effect, alwaysAsk, reversible }: ToolSettings): string {
  if (effect === 'read') return 'Never';
  return alwaysAsk || !reversible ? 'Every time' : 'When a rule applies';
}

export async function registerTool(books: Books, name: string, settings: ToolSettings): Promise<ToolView> {
  const { accountId, now } = books;
  const before = await books.one(toolByName.of(accountId, name));
  const seq = books.record('tool.registered', { tool: name, ...settings });
  return toolView(books.put(tools, { accountId, name, seq: before?.seq ?? seq, settings, updatedAt: now }));
}

/** Calls to it then ask as `unregistered`. */
export async function removeTool(books: Books, name: string): Promise<ToolView | Refusal> {
  const tool = await books.one(toolByName.of(books.accountId, name));
  if (!tool) return notFound('tool');
  books.record('tool.removed', { tool: name });
  books.remove(tools, tool);
  return toolView(tool);
}

export async function listTools(reader: Reader, accountId: string, page: PageQuery): Promise<Page<ToolView>> {
  return mapPage(
    await readPage(reader, tools, { ...page, order: page.order ?? 'asc' }, (query) => query.where({ accountId })),
    toolView,
  );
}
