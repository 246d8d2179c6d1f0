import type { Feature, Services } from '../services.ts';

export function consoleFeature(_services: Services): Feature {
  return {};
}
