import { setTimeout } from 'node:timers/promises';
import { drive, type Sample, type Workload } from './drive.ts';
import { median } from './statistics.ts';

export interface Schedule {
  rounds: number;
  seconds: number;
}

/** Each figure is the median of its rounds. */
export interface Result extends Sample {
  name: string;
  slowestPerSecond: number;
  fastestPerSecond: number;
}

// Lets a contender flush buffers and checkpoint before the next one's turn, which would otherwise pay for it.
const settleMs = 100;

/** Contenders take short turns, so that a noisy spell falls on all of them. */
export async function compare(workloads: Workload[], connections: number, schedule: Schedule): Promise<Result[]> {
  for (const workload of workloads) await drive(workload, connections, schedule.seconds);

  const contenders = workloads.map((workload) => ({ workload, samples: [] as Sample[] }));
  for (let round = 0; round < schedule.rounds; round++) {
    for (const { workload, samples } of rotated(contenders, round)) {
      await setTimeout(settleMs);
      samples.push(await drive(workload, connections, schedule.seconds));
    }
  }
  return contenders.map(({ workload, samples }) => summarise(workload.name, samples));
}

function rotated<Item>(items: Item[], steps: number): Item[] {
  const first = steps % items.length;
  return [...items.slice(first), ...items.slice(0, first)];
}

function summarise(name: string, samples: Sample[]): Result {
  const rates = samples.map((sample) => sample.perSecond);
  return {
    name,
    perSecond: median(rates),
    slowestPerSecond: Math.min(...rates),
    fastestPerSecond: Math.max(...rates),
    medianMs: median(samples.map((sample) => sample.medianMs)),
    p99Ms: median(samples.map((sample) => sample.p99Ms)),
  };
}
