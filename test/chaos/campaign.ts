import { setTimeout as delay } from 'node:timers/promises';
import { Caller } from './caller.ts';
import { check, type Violation } from './checker.ts';
import { Clients } from './clients.ts';
import { faultsOf } from './faults.ts';
import { readHoldings, waitForMail } from './holdings.ts';
import { randomStream } from './random.ts';
import { buildStage, type Setting, type Stage } from './stage.ts';

export interface Plan extends Setting {
  seed: number;
  /** It runs until it has made this many of each, and every fault at least once. */
  kills: number;
  operations: number;
  /** The names of the faults to use; all of them if left out. */
  faults?: string[];
}

const accountCount = 2;
const clientsPerAccount = 32;
const longestMs = 60 * 60_000;

async function play(stage: Stage, plan: Plan) {
  const random = (name: string) => randomStream(plan.seed, `${plan.database} ${name}`);
  const { nodes } = stage;
  const caller = new Caller(nodes, random('caller'));
  const accounts = await Promise.all(Array.from({ length: accountCount }, () => Clients.open(stage, caller)));
  stage.mailbox.onLink = (approvalId) => {
    for (const clients of accounts) clients.noticeMail(approvalId);
  };

  const faults = faultsOf(stage, caller, random('faults'));
  const faultCounts = Object.fromEntries((plan.faults ?? Object.keys(faults)).map((name) => [name, 0]));
  const stops = { kills: 0, shutdowns: 0 };
  const health: string[] = [];
  const started = performance.now();
  const hasEnough = () =>
    stops.kills >= plan.kills && caller.operations >= plan.operations && Object.values(faultCounts).every(Boolean);
  const goesOn = () => !hasEnough() && performance.now() - started < longestMs;

  async function work(clients: Clients, name: string) {
    const choices = random(name);
    while (goesOn()) await clients.step(choices);
  }

  /** Kills are spread over the whole campaign, and fall in the middle of other faults. */
  async function killNodes() {
    const choices = random('kills');
    while (goesOn()) {
      await delay(choices.between(300, 1500));
      const isAhead = stops.kills / plan.kills > caller.operations / plan.operations;
      if (isAhead && choices.chance(0.8)) continue;
      const signal = choices.chance(0.1) ? 'SIGTERM' : 'SIGKILL';
      const victims = choices.chance(0.2) ? nodes : [choices.pick(nodes)];
      const restarts = victims.map(async (node) => {
        const code = await node.stop(signal);
        stops[signal === 'SIGKILL' ? 'kills' : 'shutdowns']++;
        if (signal === 'SIGTERM' && code !== 0) health.push(`a shutdown ended with ${code}`);
        await node.start();
      });
      await Promise.all(restarts);
    }
  }

  async function breakThings() {
    const choices = random('order of faults');
    for (let round: string[] = []; goesOn(); ) {
      if (round.length === 0) round = choices.shuffled(Object.keys(faultCounts));
      // Each fault meets a service that is at work again, and a long campaign gives it longer between them.
      const due = caller.operations + Math.min(1000, plan.operations / 20);
      while (caller.operations < due && goesOn()) await delay(20);
      const name = round.pop();
      if (!name || !goesOn()) continue;
      try {
        await faults[name]();
        faultCounts[name]++;
      } catch (error) {
        // What is left of one fault can spoil the next, which then does not count.
        console.error(`${plan.database}: "${name}" did not happen: ${error.message.trim().split('\n').at(-1)}`);
      }
    }
  }

  const report = setInterval(
    () => console.error(`${plan.database}: ${stops.kills} kills, ${caller.operations} operations`),
    30_000,
  );
  const working = accounts.flatMap((clients, account) =>
    Array.from({ length: clientsPerAccount }, (_, client) => work(clients, `client ${account} ${client}`)),
  );
  await Promise.all([...working, killNodes(), breakThings()]).finally(() => clearInterval(report));
  if (!hasEnough()) health.push('the campaign ran out of time');
  const { operations, retries } = caller;
  const seconds = Math.round((performance.now() - started) / 1000);

  const violations: Violation[] = [];
  const totals = { orders: 0, approvals: 0 };
  for (const { history } of accounts) {
    await waitForMail(caller, history);
    const holdings = await readHoldings(stage, caller, history);
    violations.push(...check(history, holdings));
    totals.orders += holdings.orders.length;
    totals.approvals += holdings.approvals.length;
  }
  health.push(...caller.serverErrors.map((error) => `500 for ${error}`), ...nodes.flatMap((node) => node.crashes));
  violations.push(...health.map((detail) => ({ rule: 'no node crashes or answers 500', detail })));
  const errorsLogged = nodes.flatMap((node) => node.errorsLogged);
  return { figures: { seconds, ...stops, operations, retries, ...totals }, faultCounts, violations, errorsLogged };
}

export async function runCampaign(plan: Plan) {
  const stage = await buildStage(plan);
  return play(stage, plan).finally(stage.remove);
}
