import { addSeconds, daySeconds, systemClock } from '../../../src/kernel/time.ts';
import type { Services } from '../../../src/services.ts';
import type { Deployment } from '../product/deployment.ts';
import { openInProcess } from '../product/in-process.ts';
import { exact } from '../report/figures.ts';
import { type Cast, createCast } from './cast.ts';
import { storyTeller } from './stories.ts';

const spanSeconds = 90 * daySeconds;
const storiesAtOnce = 200;
const storiesPerReport = 50_000;

/** Writes `size` orders and `size` decision records, spread over the last 90 days, through the product's own gates. */
export async function seed(deployment: Deployment, size: number): Promise<Cast> {
  const firstDay = addSeconds(systemClock.now(), -spanSeconds);
  let told = 0;
  const clock = { now: () => addSeconds(firstDay, (spanSeconds * told) / size) };

  await using services = await openInProcess(deployment, clock);
  await relaxDurability(services);
  const cast = await createCast(services);
  const tell = await storyTeller(services, cast);

  while (told < size) {
    const count = Math.min(storiesAtOnce, size - told);
    await Promise.all(Array.from({ length: count }, (_, offset) => tell(told + offset)));
    await dropQueuedMail(services);
    told += count;
    if (told % storiesPerReport === 0) console.error(`(seeded ${exact(told)} of ${exact(size)})`);
  }
  return cast;
}

// These last only as long as this connection, so the server that is measured has none of them.
async function relaxDurability({ db }: Services): Promise<void> {
  for (const setting of ['synchronous = off', 'cache_size = -1000000', 'wal_autocheckpoint = 100000']) {
    await db.engine.writers.raw(`pragma ${setting}`);
  }
}

// Otherwise the server would spend the benchmark sending it. The rows stay, as they would after sending.
async function dropQueuedMail({ db }: Services): Promise<void> {
  const update = db.sql('outbox').whereRaw("status = 'queued'").update({ status: 'dropped' });
  await db.transaction((session) => session.query(update));
}
