import type { Feature, Services } from '../services.ts';

export function metricsFeature(_services: Services, _door: unknown): Feature {
  return {};
}
