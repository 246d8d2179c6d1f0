import { agentGateLoops } from '../contenders/agentgate.ts';
import { openBaseline } from '../contenders/baseline.ts';
import { helioLoops } from '../contenders/helio.ts';
import { compare } from '../load/compare.ts';
import { startService } from '../product/service.ts';
import { loops } from '../product/workloads.ts';
import { comparisonTable } from '../report/result-tables.ts';
import type { Row } from './row.ts';

export const loopsRow: Row = async function* (options) {
  const { agentgateUrl, agentgateKey, helioUrl, helioKey } = options;
  await using service = await startService();
  await using baseline = options.baseline ? await openBaseline(options.baseline) : undefined;

  const workloads = [loops(service)];
  if (agentgateUrl && agentgateKey) workloads.push(agentGateLoops(agentgateUrl, agentgateKey));
  if (helioUrl && helioKey) workloads.push(...helioLoops(helioUrl, helioKey));
  if (baseline) workloads.push({ ...baseline, name: 'Baseline (plain orders: it has no approvals)' });

  yield comparisonTable('Ask, approve, use: whole loops, 64 connections', await compare(workloads, 64, options));
};
