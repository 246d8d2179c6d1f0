import type { Feature, Services } from '../services.ts';

export function webhooksFeature(_services: Services): Feature {
  return {};
}
