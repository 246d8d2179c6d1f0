// The rules of the order gate, written as plainly as possible: lists that are searched from the start every time.
const day = 86_400_000;

export class NaiveModel {
  balance = 0;
  timeZone = 'UTC';
  ttlMs = day;
  prices = {};
  agents: any[] = [];
  orders: any[] = [];
  approvals: any[] = [];

  constructor(
    public now: number,
    public threshold: number,
  ) {}

  statusOf(approval) {
    const isOpen = approval.status === 'pending' || approval.status === 'approved';
    return isOpen && approval.expiresAt <= this.now ? 'expired' : approval.status;
  }

  dateOf(time) {
    return new Date(time).toLocaleDateString('en-CA', { timeZone: this.timeZone });
  }

  spent(agent, counts) {
    return this.orders
      .filter((order) => order.agent === agent && counts(order))
      .reduce((sum, order) => sum + order.total, 0);
  }

  /** Gives what the reply must hold, and the approval that it names, if any. */
  order(agent, { reference, sku, quantity, expected, approval }) {
    const basket = `${reference} ${sku} ${quantity}`;
    if (agent.suspended) return { code: 'agent_suspended' };
    const placed = this.orders.find((order) => order.agent === agent && order.reference === reference);
    if (placed) {
      const isSame =
        placed.basket === basket && placed.total === expected && (!approval || approval === placed.approval);
      return isSame ? { status: 200 } : { code: 'reference_conflict' };
    }
    const earlier = this.approvals.filter((other) => other.agent === agent && other.reference === reference);
    if (earlier.some((other) => other.status === 'rejected')) return { code: 'approval_rejected' };
    const total = this.prices[sku] * quantity;
    if (total !== expected) return { code: 'price_changed' };

    const stop =
      this.refuseByLimits(agent, total) ??
      (approval
        ? this.use(agent, approval, basket, total)
        : this.ask(agent, earlier, { reference, basket, sku, total }));
    if (stop) return stop;
    if (!agent.test && total > this.balance)
      return { code: 'insufficient_funds', shortfallMinor: total - this.balance };
    if (!agent.test) this.balance -= total;
    if (approval) approval.status = 'consumed';
    const order = { agent, reference, basket, total, approval, at: this.now, refunded: 0 };
    this.orders.push(order);
    return { status: 201, order };
  }

  refuseByLimits(agent, total) {
    const { perOrderLimitMinor, dailyLimitMinor, rollingLimit } = agent.mandate;
    const today = this.dateOf(this.now);
    const limits = [
      ['per_order', perOrderLimitMinor, () => false],
      ['daily', dailyLimitMinor, (order) => order.at > this.now - 2 * day && this.dateOf(order.at) === today],
      ['rolling', rollingLimit?.amountMinor ?? null, (order) => order.at > this.now - rollingLimit.days * day],
    ];
    for (const [limit, amount, counts] of limits) {
      if (amount === null) continue;
      const left = amount - this.spent(agent, counts);
      if (total > left) return { code: 'limit_exceeded', limit, remainingMinor: Math.max(0, left) };
    }
  }

  use(agent, approval, basket, total) {
    if (approval.agent !== agent) return { code: 'approval_invalid' };
    const code = {
      consumed: 'approval_consumed',
      expired: 'approval_expired',
      cancelled: 'approval_invalid',
      rejected: 'approval_rejected',
      pending: 'approval_required',
    }[this.statusOf(approval)];
    if (code) return { code };
    if (approval.basket !== basket || total > approval.total) return { code: 'approval_mismatch' };
  }

  ask(agent, earlier, request) {
    const lower = Math.min(this.threshold, agent.approvalThresholdMinor ?? Infinity);
    const threshold = agent.test ? Math.floor(lower / 10) : lower;
    const { unattendedLimitMinor, maxPendingApprovals, maxApprovalsPerHour } = agent.mandate;
    const unattendedLimit = unattendedLimitMinor === 'default' ? 10 * threshold : (unattendedLimitMinor ?? Infinity);
    const mine = this.approvals.filter((other) => other.agent === agent);
    const triggers = Object.entries({
      threshold: request.total >= threshold,
      unattended_limit:
        this.spent(agent, (order) => !order.approval && order.at > this.now - day) + request.total >= unattendedLimit,
      asked_before: earlier.length > 0,
      recently_rejected: mine.some(
        (other) => other.status === 'rejected' && other.sku === request.sku && other.decidedAt > this.now - day,
      ),
    }).flatMap(([name, applies]) => (applies ? name : []));
    if (triggers.length === 0) return;

    const open = earlier.find((other) => ['pending', 'approved'].includes(this.statusOf(other)));
    if (open?.basket === request.basket && open.total === request.total)
      return { code: 'approval_required', opened: open };
    const pending = mine.filter((other) => other !== open && this.statusOf(other) === 'pending').length;
    const thisHour = mine.filter((other) => other.at > this.now - day / 24).length;
    if (pending >= (maxPendingApprovals ?? Infinity) || thisHour >= (maxApprovalsPerHour ?? Infinity))
      return { code: 'too_many_approvals' };
    if (open) open.status = 'cancelled';
    const opened = { agent, ...request, triggers, status: 'pending', at: this.now, expiresAt: this.now + this.ttlMs };
    this.approvals.push(opened);
    return { code: 'approval_required', opened };
  }

  decide(approval, decision) {
    const status = this.statusOf(approval);
    if (status !== 'pending') return status === 'expired' ? 'approval_expired' : 'already_decided';
    Object.assign(approval, { status: decision, decidedAt: this.now });
  }

  cancel(approval) {
    const code = { expired: 'approval_expired', consumed: 'approval_consumed', rejected: 'already_decided' }[
      this.statusOf(approval)
    ];
    if (!code) approval.status = 'cancelled';
    return code;
  }

  refund(order, amount) {
    if (order.refunded + amount > order.total) return 'invalid_request';
    order.refunded += amount;
    if (!order.agent.test) this.balance += amount;
  }
}
