import type { Composer } from '../mail/sender.ts';
import type { Services } from '../services.ts';

export function signInMail(_services: Services): Record<string, Composer> {
  return {};
}
