import type { Feature, Services } from '../services.ts';
import { reviewRouter } from './routes.tsx';

export function reviewFeature(services: Services): Feature {
  return { router: reviewRouter(services) };
}
