import { randomUUID } from 'node:crypto';
import type { GoAhead } from '../schemas/actions.ts';
import type { Budget } from '../schemas/agents.ts';
import { Account, Agents, Keys, People } from './accounts.ts';
import { Actions, Tools } from './actions.ts';
import { Approvals, askAndWait } from './approvals.ts';
import { Audit, Decisions } from './audit.ts';
import { Catalog } from './catalog.ts';
import { Conversations } from './conversations.ts';
import { type GuardedCallOptions, runOnGoAhead, shownParams } from './guard.ts';
import { Mail } from './mail.ts';
import { Orders } from './orders.ts';
import { Receipts } from './receipts.ts';
import { type CallOptions, type ClientOptions, Transport } from './transport.ts';
import { Wallet } from './wallet.ts';
import { Webhooks } from './webhooks.ts';

/** The whole API. The key's role decides which of it may be called. */
export class Countersign {
  readonly account: Account;
  readonly actions: Actions;
  readonly agents: Agents;
  readonly approvals: Approvals;
  readonly audit: Audit;
  readonly catalog: Catalog;
  readonly conversations: Conversations;
  readonly decisions: Decisions;
  readonly keys: Keys;
  readonly mail: Mail;
  readonly orders: Orders;
  readonly people: People;
  readonly receipts: Receipts;
  readonly tools: Tools;
  readonly wallet: Wallet;
  readonly webhooks: Webhooks;
  private readonly http: Transport;

  constructor(options: ClientOptions) {
    const http = new Transport(options);
    this.http = http;
    this.account = new Account(http);
    this.actions = new Actions(http);
    this.agents = new Agents(http);
    this.approvals = new Approvals(http);
    this.audit = new Audit(http);
    this.catalog = new Catalog(http);
    this.conversations = new Conversations(http);
    this.decisions = new Decisions(http);
    this.keys = new Keys(http);
    this.mail = new Mail(http);
    this.orders = new Orders(http, this.approvals);
    this.people = new People(http);
    this.receipts = new Receipts(http);
    this.tools = new Tools(http);
    this.wallet = new Wallet(http);
    this.webhooks = new Webhooks(http);
  }

  /** The calling agent's mandate, and what is left of each limit. */
  me(options?: CallOptions): Promise<Budget> {
    return this.http.json('GET', '/v1/me', options);
  }

  /** Puts `run` behind the action gate. Each call waits for a person if one must decide, then runs at most once. */
  guard<Params extends object, Result>(
    tool: string,
    run: (params: Params) => Result | PromiseLike<Result>,
    defaults: Omit<GuardedCallOptions, 'reference'> = {},
  ): (params: Params, options?: GuardedCallOptions) => Promise<Result> {
    return async (params = {} as Params, options) => {
      const settings = { ...defaults, ...options };
      const { reference = randomUUID(), conversationId, signal } = settings;
      const action = { reference, tool, params: shownParams(params), conversationId };
      // The caller's object could change during the wait, and what was shown is what must run.
      const approved = structuredClone(params);
      const send = (approvalId?: string): Promise<GoAhead> =>
        this.actions.request({ ...action, approvalId }, { signal });
      const goAhead = await askAndWait(this.approvals, send, settings);
      return runOnGoAhead(this.actions, goAhead, () => run(approved), settings);
    };
  }
}
