import type { Feature, Services } from '../services.ts';

export function decisionsFeature(_services: Services): Feature {
  return {};
}
