import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { ApprovalRequiredError, CountersignError, type DecisionTrail, type OrderRequest } from '../../client/index.ts';
import { formatMoney, toDecimal } from '../../kernel/money.ts';
import { visibleText } from '../../kernel/visible-text.ts';
import { commandLine, fields, table } from '../output.ts';
import { watchMail } from '../watch-mail.ts';
import type { Stage } from './stage.ts';

export interface Telling {
  /** Plays the principal too. */
  isAuto: boolean;
  say(text: string): void;
  signal: AbortSignal;
}

const currency = 'USD';
const money = (amountMinor: number): string => formatMoney(amountMinor, currency);

async function quotedOrder({ agent }: Stage, reference: string, items: OrderRequest['items']): Promise<OrderRequest> {
  const order = { reference, currency, items, merchant: 'Example Field Supply' };
  const { totalMinor, outcome } = await agent.orders.quote(order);
  if (totalMinor === null) throw new Error(`The order could not be priced: ${outcome}.`);
  return { ...order, expectedTotalMinor: totalMinor };
}

/** The demo fails if the gate lets through what it should have refused. */
async function refusalOf(attempt: Promise<unknown>): Promise<CountersignError> {
  const outcome = await attempt.catch((error: unknown) => error);
  if (outcome instanceof CountersignError) return outcome;
  throw outcome instanceof Error ? outcome : new Error('An order that should have been refused went through.');
}

function refused({ status, code, message }: CountersignError): string {
  return `   ${status} ${code}: ${visibleText(message)}`;
}

async function askForApproval(stage: Stage, order: OrderRequest): Promise<[ApprovalRequiredError, mail: string]> {
  let onMail: (path: string) => void;
  const mail = new Promise<string>((resolve) => {
    onMail = resolve;
  });
  const watcher = watchMail(stage.dataDir, (path) => onMail(path));
  try {
    const refusal = await refusalOf(stage.agent.orders.create(order));
    if (!(refusal instanceof ApprovalRequiredError)) throw refusal;
    return [refusal, await mail];
  } finally {
    watcher.close();
  }
}

async function playPrincipal(mailPath: string, totalMinor: number, { isAuto, say }: Telling): Promise<void> {
  const link = /href="([^"]+\/review\/[^"]+)"/.exec(await readFile(mailPath, 'utf8'))?.[1];
  if (!link) throw new Error('The mail holds no review link.');
  if (!isAuto) {
    say(`\n3. You are the office manager. Open your mail in a browser:\n\n   ${pathToFileURL(mailPath)}`);
    say(
      `\n   Or go straight to the link in it:\n\n   ${link}\n\n   The agent is waiting for you. Ctrl-C ends the demo.`,
    );
    return;
  }
  const confirmation = toDecimal(totalMinor, currency);
  say(`\n3. The office manager opens the link in the mail, types ${confirmation} and approves.`);
  const reply = await fetch(link, { method: 'POST', body: new URLSearchParams({ decision: 'approve', confirmation }) });
  await reply.arrayBuffer();
  if (!reply.ok) throw new Error(`The review page answered ${reply.status}.`);
}

function describeRecord(record: DecisionTrail): string {
  const facts = fields({
    Approval: record.approvalId,
    Agent: record.agentName,
    Amount: money(record.amountMinor ?? 0),
    Reference: record.reference,
    'Asked because': record.triggers.join(', '),
    Decision: record.decision,
    By: record.approverName,
    Method: record.method,
    Reason: record.reason ?? undefined,
    Status: record.status,
    Order: record.orderId,
  });
  const events = record.events.map(({ seq, at, type }) => [seq, at, type]);
  return `${facts}\n\n${table(['Seq>', 'Time', 'Event'], events)}`.replace(/^(?=.)/gm, '   ');
}

/** Gives the decision record that the story leaves behind. */
export async function tellStory(stage: Stage, telling: Telling): Promise<DecisionTrail> {
  const { admin, agent } = stage;
  const { say, signal } = telling;
  const { thresholdMinor, balanceMinor } = await agent.me();
  say(`An agent buys supplies from a wallet of ${money(balanceMinor ?? 0)}.`);
  say(`An order of ${money(thresholdMinor)} or more needs a person's yes.`);

  const small = await quotedOrder(stage, 'field-kits', [{ sku: 'KIT-1', quantity: 2 }]);
  say(`\n1. The agent orders two field kits for ${money(small.expectedTotalMinor)}.`);
  say(`   Placed at once as ${(await agent.orders.create(small)).id}.`);

  const large = await quotedOrder(stage, 'survey-gear', [
    { sku: 'GPS-1', quantity: 1 },
    { sku: 'LAMP-1', quantity: 3 },
  ]);
  say(`\n2. It orders a GPS receiver and three head lamps for ${money(large.expectedTotalMinor)}, and is stopped.`);
  const [stop, mailPath] = await askForApproval(stage, large);
  const { approvalId } = stop;
  say(refused(stop));

  await playPrincipal(mailPath, large.expectedTotalMinor, telling);
  const { status } = await agent.approvals.wait(approvalId, { signal });

  say(`\n4. The request is ${status}. The agent sends the same order again, with the approval's id.`);
  const resumed = agent.orders.create({ ...large, approvalId });
  say(status === 'approved' ? `   Placed as ${(await resumed).id}.` : refused(await refusalOf(resumed)));

  say('\n5. It tries that approval on a second order.');
  say(refused(await refusalOf(agent.orders.create({ ...large, reference: 'survey-gear-again', approvalId }))));

  const record = await admin.decisions.get(approvalId);
  say(
    `\n6. The wallet holds ${money((await admin.wallet.get()).balanceMinor)}. An auditor sees this decision record:\n`,
  );
  say(describeRecord(record));
  say(`\nTo run it for real: ${commandLine('serve')}`);
  return record;
}
