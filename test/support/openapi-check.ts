import type { Route } from '../../src/http/route.ts';
import type { Exchange } from './api.ts';

export function checkAgainstOpenApi(_routes: Route[]) {
  return (_exchange: Exchange) => {};
}
