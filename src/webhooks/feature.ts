import type { Feature, Services } from '../services.ts';
import { webhookRoutes } from './routes.ts';
import { webhookSender } from './sender.ts';

export function webhooksFeature(services: Services): Feature {
  return { routes: webhookRoutes(services), workers: [webhookSender(services)] };
}
