import type { Composer } from '../../mail/sender.ts';
import type { Services } from '../../services.ts';

export function approvalMail(_services: Services): Record<string, Composer> {
  return {};
}
