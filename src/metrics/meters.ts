import { AggregatorRegistry, Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Exchange } from '../http/envelope.ts';
import type { Standing } from './store.ts';

const gates = new Map([
  ['/v1/orders', 'order'],
  ['/v1/actions', 'action'],
]);

/** The requests that this node has answered for one account. */
class Traffic {
  readonly registry = new Registry();
  private readonly requests = new Counter({
    name: 'countersign_requests_total',
    help: 'Requests answered by this node.',
    labelNames: ['method', 'route', 'status'],
    registers: [this.registry],
  });
  private readonly durations = new Histogram({
    name: 'countersign_gate_duration_seconds',
    help: 'How long this node took to answer at a gate.',
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5],
    registers: [this.registry],
  });
  private readonly outcomes = new Counter({
    name: 'countersign_gate_outcomes_total',
    help: "This node's answers at each gate: allowed, replayed, or the refusal's code.",
    labelNames: ['gate', 'outcome'],
    registers: [this.registry],
  });

  count({ method, route = 'none', status, code, ms }: Exchange): void {
    this.requests.inc({ method, route, status });
    const gate = method === 'POST' && gates.get(route);
    if (!gate) return;
    this.outcomes.inc({ gate, outcome: code ?? (status === 201 ? 'allowed' : 'replayed') });
    this.durations.observe(ms / 1000);
  }
}

function gaugesOf(standing: Standing | undefined): Registry {
  const registry = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
    new Gauge({ name: `countersign_${name}`, help, labelNames, registers: [registry] });
  gauge('database_up', 'Whether the database answered this scrape.').set(standing ? 1 : 0);
  if (!standing) return registry;
  const { pendingApprovals, decisionSeconds, mail } = standing;
  gauge('approvals_pending', 'Approvals that wait for a person.').set(pendingApprovals);
  gauge('outbox_waiting', 'Mail that is due and not yet sent.').set(mail.waiting);
  gauge('outbox_failing', 'Mail whose latest attempt failed.').set(mail.failing);
  gauge('outbox_lag_seconds', 'How long the oldest unsent mail has been due.').set(mail.lagSeconds);
  const waits = gauge('time_to_decision_seconds', 'From asking to deciding, over the latest approvals.', ['quantile']);
  for (const quantile of decisionSeconds.length > 0 ? [0.5, 0.9, 0.99] : []) {
    waits.set({ quantile }, decisionSeconds[Math.ceil(quantile * decisionSeconds.length) - 1] as number);
  }
  return registry;
}

/** Each account's counts are kept apart, so that its own key can be shown them and no others. */
export class Meters {
  private readonly traffic = new Map<string | undefined, Traffic>();
  private readonly node = new Registry();
  private hasProcessMetrics = false;
  readonly batchSizes = new Histogram({
    name: 'countersign_batch_size',
    help: 'Requests that shared one commit on this node.',
    buckets: [1, 2, 4, 8, 16, 32, 64, 128, 256, 1024],
    registers: [this.node],
  });

  count(exchange: Exchange): void {
    this.trafficOf(exchange.accountId).count(exchange);
  }

  /** In Prometheus's text format. With no account: all of them together, and the node's own figures. */
  async report(standing: Standing | undefined, accountId?: string): Promise<string> {
    const traffic = accountId ? [this.trafficOf(accountId).registry] : [await this.allTraffic(), this.ownFigures()];
    return Registry.merge([...traffic, gaugesOf(standing)]).metrics();
  }

  private trafficOf(accountId: string | undefined): Traffic {
    if (!this.traffic.has(accountId)) this.traffic.set(accountId, new Traffic());
    return this.traffic.get(accountId) as Traffic;
  }

  private async allTraffic(): Promise<Registry> {
    const each = [...this.traffic.values()].map(({ registry }) => registry.getMetricsAsJSON());
    return AggregatorRegistry.aggregate(await Promise.all(each));
  }

  private ownFigures(): Registry {
    // These sample the event loop, which a node that nobody watches need not pay for.
    if (!this.hasProcessMetrics) collectDefaultMetrics({ register: this.node });
    this.hasProcessMetrics = true;
    return this.node;
  }
}
