import type { Feature, Services } from '../services.ts';

export function reviewFeature(_services: Services): Feature {
  return {};
}
