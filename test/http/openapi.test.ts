import { Validator } from '@seriousme/openapi-schema-validator';
import t from 'tap';
import { checkAgainstOpenApi } from '../support/openapi-check.ts';
import { pens, startWorld } from '../support/world.ts';

const { api, app, agent, url } = await startWorld(t);

t.test('the document passes an outside validator and names every route once', async (t) => {
  const { body: document } = await api().get('/openapi.json');
  const validator = new Validator();
  t.strictSame(await validator.validate(document), { valid: true });
  t.doesNotThrow(() => validator.resolveRefs(), 'every $ref leads somewhere');
  t.strictSame(document.servers, [{ url }]);

  const names = Object.values<any>(document.paths).flatMap((path) =>
    Object.values<any>(path).map((one) => one.operationId),
  );
  t.strictSame(names.toSorted(), [...new Set(app.routes.map((route) => route.name))].toSorted());
  const { OrderRequest, Order } = document.components.schemas;
  t.equal(OrderRequest.additionalProperties, false, 'a request may not have unknown fields');
  t.equal(Order.additionalProperties, undefined, 'a reply may gain fields');
});

t.test('the check on every reply in the tests fails when the document and a reply disagree', async (t) => {
  const check = checkAgainstOpenApi(app.routes);
  const placed = (await agent.order(pens(1))).body;
  const stopped = (await agent.order(pens(10))).body;
  const success = { method: 'POST', path: '/v1/orders', status: 201, contentType: 'application/json', body: placed };
  const problem = { ...success, status: 403, contentType: 'application/problem+json', body: stopped };
  t.doesNotThrow(() => check(success));
  t.doesNotThrow(() => check(problem));

  const withBody = (exchange, fields) => () => check({ ...exchange, body: { ...exchange.body, ...fields } });
  t.throws(() => check({ ...success, status: 202 }), /status is not listed/);
  t.throws(() => check({ ...success, contentType: 'text/html' }), /text\/html is not listed/);
  t.throws(withBody(success, { totalMinor: '100' }), /totalMinor must be integer/);
  t.throws(withBody(success, { createdAt: 'today' }), /createdAt must match format/);
  t.throws(withBody(success, { items: [{ ...placed.items[0], cost: 1 }] }), /items\/0 must NOT have additional/);
  t.throws(withBody(problem, { code: 'turn_in_progress' }), /code turn_in_progress is not listed/);
  t.throws(withBody(problem, { hint: 'x' }), /additional.*hint/);
  t.throws(withBody(problem, { approval: { ...stopped.approval, signedApproval: 'x' } }), /additional.*signedApproval/);
});
