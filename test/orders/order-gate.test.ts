import t from 'tap';
import { pens, startWorld } from '../support/world.ts';

t.test('a small order goes through, and a large one only after a yes', async (t) => {
  const { agent, approve, balance, events } = await startWorld(t);
  t.match(await agent.order(pens(9)), { status: 201, body: { totalMinor: 900, approvalId: null, replayed: false } });

  const basket = pens(10);
  const stopped = await agent.order(basket);
  t.match(stopped, {
    status: 403,
    code: 'approval_required',
    body: { next: 'wait', approval: { triggers: ['threshold'] } },
  });
  const { approvalId } = stopped.body;
  const waiting = agent.get(`/v1/approvals/${approvalId}?wait=30`);
  await approve(approvalId);
  t.match(await waiting, { body: { status: 'approved' } });
  t.match(await agent.order({ ...basket, approvalId }), { status: 201, body: { approvalId } });
  t.equal(await balance(), 100_000 - 1900);

  const trail = (await events()).filter((event) => event.correlationId === stopped.body.correlationId);
  t.strictSame(
    trail.map((event) => event.type),
    ['approval.requested', 'order.refused', 'approval.approved', 'approval.consumed', 'order.placed'],
  );
});
