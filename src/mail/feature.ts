import type { Feature, Services } from '../services.ts';
import { mailPruner } from './pruner.ts';
import { mailRoutes } from './routes.ts';
import { type Composer, mailSender } from './sender.ts';

export function mailFeature(services: Services, composers: Record<string, Composer>): Feature {
  return { routes: mailRoutes(services), workers: [mailSender(services, composers), mailPruner(services)] };
}
