import { drive } from '../load/drive.ts';
import { startService } from '../product/service.ts';
import { loops, orders } from '../product/workloads.ts';
import { figure, megabytes } from '../report/figures.ts';
import type { Row } from './row.ts';

export const memoryRow: Row = async function* (options) {
  await using service = await startService();
  const seconds = options.rounds * options.seconds;

  const rows = [['Started, with one account', megabytes(service.peakBytes())]];
  for (const workload of [orders(service, 'orders'), loops(service, 'approval loops')]) {
    await drive(workload, 64, seconds);
    rows.push([`Then ${figure(seconds)} s of ${workload.name} at 64 connections`, megabytes(service.peakBytes())]);
  }
  yield { title: "The server's memory", columns: ['', 'Peak resident MB'], rows };
};
