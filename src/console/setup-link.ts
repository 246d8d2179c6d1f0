import type { Services } from '../services.ts';

export async function setupLink(_services: Services): Promise<string | undefined> {
  return undefined;
}
