import { type AccountHistory, type Agent, thresholdMinor } from './history.ts';

/** What the service holds for one account once the faults have stopped. */
export interface Holdings {
  orders: any[];
  approvals: any[];
  ledger: any[];
  balanceMinor: number;
  /** The ids of the actions that the log says were let through. */
  actionIds: Set<string>;
  /** The ids of the approvals whose link the mail server received. */
  mailed: { has(approvalId: string): boolean };
  /** From verifying the export and the live database against the clients' checkpoints. */
  logFaults: string[];
}

type Rule = (history: AccountHistory, holdings: Holdings) => Iterable<string>;

const sum = (amounts: number[]) => amounts.reduce((total, amount) => total + amount, 0);
const indexBy = (rows: any[], field: string) => new Map(rows.map((row) => [row[field], row]));

function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key) {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}

/** Everything that went through, whether a client was told so or it is merely stored. */
function passesOf({ intents }: AccountHistory, { orders }: Holdings) {
  const told = [...intents.values()].flatMap((intent) =>
    intent.passes.map(({ id, approvalId }) => ({ id, approvalId, intent })),
  );
  const stored = orders.map(({ id, approvalId, reference }) => ({ id, approvalId, intent: intents.get(reference) }));
  return [...indexBy([...stored, ...told], 'id').values()];
}

export const rules = {
  *'nothing acknowledged is lost'({ intents, asks, transfers }, { orders, approvals, ledger, actionIds }) {
    const [orderById, approvalById] = [indexBy(orders, 'id'), indexBy(approvals, 'approvalId')];
    for (const { gate, passes, amountMinor } of intents.values()) {
      for (const { id } of passes) {
        const isKept = gate === 'orders' ? orderById.get(id)?.totalMinor === amountMinor : actionIds.has(id);
        if (!isKept) yield `${id} is gone or changed`;
      }
    }
    for (const { approvalId, said, isAcknowledged } of asks.values()) {
      if (!approvalById.has(approvalId)) yield `${approvalId} is gone`;
      else if (isAcknowledged && approvalById.get(approvalId).decision !== said) yield `${approvalId} is not ${said}`;
    }
    const entries = indexBy(ledger, 'reference');
    for (const { reference } of transfers) if (!entries.has(reference)) yield `the transfer ${reference} is gone`;
  },

  *'no approval or reference is used twice'(history, holdings) {
    const passes = passesOf(history, holdings);
    for (const [approvalId, uses] of groupBy(passes, (pass) => pass.approvalId)) {
      if (approvalId && uses.length > 1) yield `${approvalId} let through ${uses.map(({ id }) => id)}`;
    }
    for (const [intent, uses] of groupBy(passes, (pass) => pass.intent)) {
      const firsts = intent.passes.filter(({ isFirst }) => isFirst);
      if (uses.length > 1 || firsts.length > 1) yield `${intent.request.reference} went through more than once`;
    }
  },

  *'nothing that needed a yes lacks one'(history, holdings) {
    const passes = passesOf(history, holdings);
    for (const { id, approvalId, intent } of passes) {
      const ask = history.asks.get(approvalId);
      const needsOne = approvalId || intent.gate === 'actions' || intent.amountMinor >= thresholdMinor;
      if (needsOne && !(ask?.intent === intent && ask.said === 'approved')) yield `nobody approved ${id}`;
    }
    for (const { approvalId, decision } of holdings.approvals) {
      if (decision && decision !== history.asks.get(approvalId)?.said) yield `nobody ${decision} ${approvalId}`;
    }
    for (const [{ id, mandate }, own] of groupBy(passes, (pass): Agent => pass.intent.agent)) {
      const unattended = sum(own.map(({ approvalId, intent }) => (approvalId ? 0 : intent.amountMinor)));
      if (unattended >= (mandate.unattendedLimitMinor ?? Infinity)) yield `${id} spent ${unattended} unattended`;
    }
  },

  *'no limit is passed'({ intents }, { orders }) {
    const totalOf = (some: any[]) => sum(some.map((order) => order.totalMinor));
    for (const [{ id, mandate }, own] of groupBy(orders, (order) => intents.get(order.reference).agent)) {
      if (own.some((order) => order.totalMinor > (mandate.perOrderLimitMinor ?? Infinity))) yield `${id}: per order`;
      if (totalOf(own) > (mandate.rollingLimit?.amountMinor ?? Infinity)) yield `${id} spent ${totalOf(own)} in all`;
      for (const [day, some] of groupBy(own, (order) => order.createdAt.slice(0, 10))) {
        if (totalOf(some) > (mandate.dailyLimitMinor ?? Infinity)) yield `${id} spent ${totalOf(some)} on ${day}`;
      }
    }
  },

  *'money is conserved'(history, holdings) {
    const paidIn = sum(history.transfers.map(({ amountMinor }) => amountMinor));
    const expected = paidIn - sum(passesOf(history, holdings).map(({ intent }) => intent.amountMinor));
    if (holdings.balanceMinor !== expected) yield `the balance is ${holdings.balanceMinor}, not ${expected}`;
    let running = 0;
    for (const { id, amountMinor, balanceMinor } of holdings.ledger) {
      if (balanceMinor !== running + amountMinor || balanceMinor < 0) yield `${id} leaves ${balanceMinor}`;
      running = balanceMinor;
    }
  },

  *'every pending approval was mailed'(_, { approvals, mailed }) {
    for (const { approvalId, status } of approvals)
      if (status === 'pending' && !mailed.has(approvalId)) yield approvalId;
  },

  'the log verifies': (_, { logFaults }) => logFaults,
} satisfies Record<string, Rule>;

export type RuleName = keyof typeof rules;

export interface Violation {
  rule: string;
  detail: string;
}

export function check(history: AccountHistory, holdings: Holdings): Violation[] {
  return Object.entries(rules).flatMap(([rule, find]) =>
    [...find(history, holdings)].map((detail) => ({ rule, detail })),
  );
}
