import type { Caller } from './caller.ts';
import { type AccountHistory, type Agent, type Ask, type Intent, thresholdMinor } from './history.ts';
import type { Random } from './random.ts';
import type { Stage } from './stage.ts';

// A rejection makes later orders of the same item ask too, so large orders have an item of their own.
const pen = { sku: 'PEN', name: 'Pen', unitPriceMinor: 101 };
const kit = { sku: 'KIT', name: 'Kit', unitPriceMinor: thresholdMinor };

// Small enough to be reached within seconds, by racing clients. An agent that has reached its limit is replaced.
const mandates: Agent['mandate'][] = [
  { unattendedLimitMinor: null },
  { unattendedLimitMinor: null, perOrderLimitMinor: 2000, dailyLimitMinor: 30_000 },
  { unattendedLimitMinor: null, rollingLimit: { amountMinor: 30_000, days: 30 } },
  { unattendedLimitMinor: 20_000 },
];

/** The agents, principal and administrator of one account. */
export class Clients {
  private readonly agents: Agent[] = [];
  private readonly refundable: { id: string; totalMinor: number }[] = [];
  /** Asks whose mail has arrived. */
  private readonly inbox: Ask[] = [];
  private references = 0;

  private constructor(
    private readonly stage: Stage,
    private readonly caller: Caller,
    readonly history: AccountHistory,
  ) {}

  static async open(stage: Stage, caller: Caller) {
    const options = `--name Office --email owner@example.com --currency USD --threshold-minor ${thresholdMinor}`;
    const account = await stage.command('init', ...options.split(' '));
    const history = { ...account, intents: new Map(), asks: new Map(), transfers: [], checkpoints: [] };
    const clients = new Clients(stage, caller, history);
    await caller.ok(account.adminKey, 'PUT', '/v1/catalog', { items: [pen, kit] });
    for (const mandate of mandates) clients.agents.push(await clients.newAgent(mandate));
    return clients;
  }

  noticeMail(approvalId: string) {
    const ask = this.history.asks.get(approvalId);
    if (ask) this.inbox.push(ask);
  }

  /** One client's next piece of work. */
  step(random: Random) {
    const ask = this.inbox.shift();
    if (ask) return this.decideAndResume(ask, random);
    if (random.chance(0.005)) return this.keepCheckpoint();
    if (random.chance(0.08) && this.refundable.length > 0) return this.refund(random);
    if (random.chance(0.03)) return this.act(random);
    return this.order(random, random.chance(0.1) ? kit : pen);
  }

  private async newAgent(mandate: Agent['mandate']): Promise<Agent> {
    const { id, key } = await this.caller.ok(this.history.adminKey, 'POST', '/v1/agents', {
      name: 'Buyer',
      principalIds: [this.history.ownerId],
      mandate: { ...mandate, maxPendingApprovals: null, maxApprovalsPerHour: null },
    });
    return { id, key, mandate };
  }

  private intend(gate: Intent['gate'], agent: Agent, fields: object, amountMinor: number) {
    const request = { ...fields, reference: `r${++this.references}` };
    const intent: Intent = { gate, agent, request, amountMinor, passes: [] };
    this.history.intents.set(request.reference, intent);
    return intent;
  }

  private async submit(intent: Intent, approvalId?: string) {
    const { gate, agent, request } = intent;
    const { status, body } = await this.caller.send(agent.key, 'POST', `/v1/${gate}`, { ...request, approvalId });
    if (status < 300) {
      intent.passes.push({ id: body.id, approvalId: body.approvalId, isFirst: body.proceed ?? !body.replayed });
      if (status === 201 && gate === 'orders') this.refundable.push({ id: body.id, totalMinor: body.totalMinor });
    } else if (body.code === 'approval_required' && !approvalId && !this.history.asks.has(body.approvalId)) {
      this.history.asks.set(body.approvalId, { approvalId: body.approvalId, intent });
      if (this.stage.mailbox.links.has(body.approvalId)) this.noticeMail(body.approvalId);
    }
    return body;
  }

  private async order(random: Random, item: typeof pen) {
    const agent = random.pick(this.agents);
    const quantity = random.between(1, item === pen ? 9 : 3);
    const total = quantity * item.unitPriceMinor;
    const basket = { currency: 'USD', expectedTotalMinor: total, items: [{ sku: item.sku, quantity }] };
    const intent = this.intend('orders', agent, basket, total);
    const [answer] = await Promise.all([this.submit(intent), random.chance(0.1) && this.submit(intent)]);

    if (answer.code === 'approval_required' && random.chance(0.2)) await this.submit(intent, answer.approvalId);
    if (answer.code === 'insufficient_funds') await this.transfer('/v1/wallet/credits', random.between(10_000, 40_000));
    const isSpent = item === pen && ['limit_exceeded', 'approval_required'].includes(answer.code);
    if (isSpent && random.chance(0.3)) {
      this.agents[mandates.indexOf(agent.mandate)] = await this.newAgent(agent.mandate);
    }
  }

  /** The tool is not registered, so it always asks. */
  private act(random: Random) {
    return this.submit(this.intend('actions', random.pick(this.agents), { tool: 'send_report', params: {} }, 0));
  }

  private async decideAndResume(ask: Ask, random: Random) {
    if (random.chance(0.05)) return;
    const { approvalId, intent } = ask;
    ask.said = random.chance(0.85) ? 'approved' : 'rejected';
    const confirmation = intent.gate === 'orders' ? (intent.amountMinor / 100).toFixed(2) : 'approve';
    const form = ask.said === 'approved' ? { decision: 'approve', confirmation } : { decision: 'reject', reason: 'No' };
    const link = this.stage.mailbox.links.get(approvalId);
    ask.isAcknowledged = (await this.caller.send(undefined, 'POST', link, new URLSearchParams(form))).status === 303;

    // The agent races itself, and sometimes tries the same approval on another reference.
    const resumes = Array.from({ length: random.between(1, 3) }, () => intent);
    if (random.chance(0.3)) resumes.push(this.intend(intent.gate, intent.agent, intent.request, intent.amountMinor));
    await Promise.all(resumes.map((resumed) => this.submit(resumed, approvalId)));
  }

  private refund(random: Random) {
    const { id, totalMinor } = this.refundable.pop();
    return this.transfer(`/v1/orders/${id}/refunds`, random.between(1, totalMinor));
  }

  private async transfer(path: string, amountMinor: number) {
    const transfer = { reference: `t${++this.references}`, amountMinor };
    const { status } = await this.caller.send(this.history.adminKey, 'POST', path, transfer);
    if (status < 300) this.history.transfers.push(transfer);
  }

  private async keepCheckpoint() {
    this.history.checkpoints.push(
      (await this.caller.ok(this.history.adminKey, 'GET', '/v1/audit/checkpoint')).checkpoint,
    );
  }
}
