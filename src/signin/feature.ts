import type { Feature, Services } from '../services.ts';

export function signInFeature(_services: Services): Feature {
  return {};
}
