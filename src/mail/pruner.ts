import type { Worker } from '../db/worker.ts';
import { addSeconds, daySeconds } from '../kernel/time.ts';
import type { Services } from '../services.ts';
import { removeSettledMail } from './store.ts';

// Long enough for an owner to see what failed, and for the limits on resending, which count recent rows.
const keptSeconds = 14 * daySeconds;

export function mailPruner({ db, clock }: Services): Worker {
  return {
    name: 'mail-pruning',
    idleMs: 60_000,
    runOnce: () => removeSettledMail(db, addSeconds(clock.now(), -keptSeconds)),
  };
}
