import type { Feature, Services } from '../services.ts';

export function mcpFeature(_services: Services, _door: unknown): Feature {
  return {};
}
