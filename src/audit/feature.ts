import type { Feature, Services } from '../services.ts';

export function auditFeature(_services: Services): Feature {
  return {};
}
