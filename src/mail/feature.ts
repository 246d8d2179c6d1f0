import type { Feature, Services } from '../services.ts';
import { type Composer, mailSender } from './sender.ts';

export function mailFeature(services: Services, composers: Record<string, Composer>): Feature {
  return { workers: [mailSender(services, composers)] };
}
