import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createTransport } from 'nodemailer';
import t from 'tap';
import { newOrigin } from '../../src/kernel/origin.ts';
import { daySeconds, hourSeconds } from '../../src/kernel/time.ts';
import { outbox, queueMail } from '../../src/mail/outbox.ts';
import { mailPruner } from '../../src/mail/pruner.ts';
import { mailSender } from '../../src/mail/sender.ts';
import { mailFolder, smtpOptions } from '../../src/mail/transport.ts';
import { ok } from '../support/api.ts';
import { startServer } from '../support/server.ts';
import { startSmtp } from '../support/smtp.ts';
import { addAccount, startWorld } from '../support/world.ts';

/** A note's subject names its mailbox and itself: "stores 1" goes to stores@example.com. */
async function note({ subjectId }) {
  if (subjectId === 'nothing') return;
  const to = { name: '', address: `${subjectId.split(' ')[0]}@example.com` };
  return { to, subject: subjectId, text: subjectId, html: `<p>${subjectId}</p>` };
}

function senderOf(t, { services }, config = {}) {
  const sender = mailSender({ ...services, config: { ...services.config, ...config } }, { note });
  t.teardown(() => sender.close());
  return sender;
}

async function finish(sender) {
  while (await sender.runOnce());
}

function queue({ services, accountId, ownerId }, subjects: string[], personId = ownerId) {
  return services.writer.run(newOrigin(accountId, 'system'), (books) => {
    for (const subjectId of subjects) queueMail(books, { kind: 'note', personId, subjectId });
  });
}

const subjectsIn = (smtp) => smtp.messages.map((message) => message.subject);
const addPerson = async ({ admin }) =>
  ok(await admin.post('/v1/people', { email: 'stores@example.com', name: 'Stores', roles: ['approver'] })).id;

/** An SMTP server that leaves slow@example.com waiting until `release`. */
async function slowSmtp() {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const smtp = await startSmtp({
    onRcptTo: ({ address }, _session, done) => (address.startsWith('slow') ? released.then(() => done()) : done()),
  });
  return Object.assign(smtp, { release });
}

t.test('promise 8, durable: refused mail is listed, and tried again with one Message-ID', async (t) => {
  const world = await startWorld(t);
  const ids: string[] = [];
  const smtp = await startSmtp({
    async onData(stream, _session, done) {
      ids.push(/^Message-ID: (.*)/im.exec(Buffer.concat(await stream.toArray()).toString())[1]);
      done(ids.length < 3 && Object.assign(new Error('Mailbox busy'), { responseCode: 451 }));
    },
  });
  t.teardown(smtp.close);
  const sender = senderOf(t, world, { smtpUrl: smtp.url });
  await queue(world, ['owner 1']);
  const attemptsAfter = async (seconds) => {
    world.clock.advance(seconds);
    await finish(sender);
    return ids.length;
  };

  t.equal(await attemptsAfter(0), 1);
  const [failing] = ok(await world.admin.get('/v1/mail/failing')).data;
  t.match(failing, { status: 'retrying', attempts: 1, lastError: /451 Mailbox busy/, personId: world.ownerId });
  t.strictSame([await attemptsAfter(1), await attemptsAfter(1)], [1, 2], 'the first wait is two seconds');
  t.strictSame([await attemptsAfter(3), await attemptsAfter(1)], [2, 3], 'the second is four');
  t.equal(await attemptsAfter(hourSeconds), 3, 'sent mail stays sent');
  t.strictSame([...new Set(ids)], [`<${failing.id}@localhost>`]);
  t.strictSame(ok(await world.admin.get('/v1/mail/failing')).data, []);
  t.match(await world.admin.post(`/v1/mail/${failing.id}/retry`), { code: 'not_found' });
});

t.test('attempts end, and only the own admin can see and retry what failed', async (t) => {
  const world = await startWorld(t);
  const { admin, smtp, clock } = world;
  const sender = senderOf(t, world);
  const closed = await startSmtp();
  await closed.close();
  const senderToNowhere = senderOf(t, world, { smtpUrl: closed.url });
  await queue(world, ['owner 1', 'owner 2']);
  for (let hour = 0; hour < 35; hour++) {
    await finish(senderToNowhere);
    clock.advance(hourSeconds);
  }
  const first = ok(await admin.get('/v1/mail/failing?limit=1'));
  const second = ok(await admin.get(`/v1/mail/failing?limit=1&cursor=${first.nextCursor}`));
  t.match(first.data, [{ status: 'failed', attempts: 34, nextAttemptAt: null, lastError: /ECONNREFUSED/ }]);
  t.not(second.data[0].id, first.data[0].id);
  t.equal(second.nextCursor, null);

  const retry = `/v1/mail/${first.data[0].id}/retry`;
  const stranger = await addAccount(world);
  t.strictSame(ok(await stranger.admin.get('/v1/mail/failing')).data, []);
  t.match(await stranger.admin.post(retry), { code: 'not_found' });
  t.match(await world.agent.post(retry), { code: 'forbidden' });
  t.match(await admin.post(retry), { status: 200, body: { status: 'retrying' } });
  await finish(sender);
  t.strictSame(subjectsIn(smtp), [first.data[0].subjectId]);
});

t.test('a slow or refused recipient holds up nobody else', async (t) => {
  const world = await startWorld(t);
  const smtp = await slowSmtp();
  t.teardown(smtp.close);
  const sender = senderOf(t, world, { smtpUrl: smtp.url });
  const manySlow = Array.from({ length: 60 }, (_, number) => `slow ${number}`);
  await queue(world, manySlow);
  world.clock.advance(1);
  await queue(world, ['not..valid 1', 'stores 1'], await addPerson(world));
  while (!subjectsIn(smtp).includes('stores 1')) await sender.runOnce();
  t.strictSame(subjectsIn(smtp), ['stores 1']);
  smtp.release();
  await finish(sender);
  t.strictSame(subjectsIn(smtp).slice(1).sort(), manySlow.sort());
  t.match(ok(await world.admin.get('/v1/mail/failing')).data, [{ subjectId: 'not..valid 1' }]);
});

t.test('two nodes share the mail and send each once', async (t) => {
  const world = await startWorld(t);
  const other = await startServer(t, { deployment: world.deployment, clock: world.clock });
  const subjects = Array.from({ length: 110 }, (_, number) => `owner ${number}`);
  await queue(world, subjects);
  await Promise.all([finish(senderOf(t, world)), finish(senderOf(t, other))]);
  t.strictSame([...subjectsIn(world.smtp), ...subjectsIn(other.smtp)].sort(), subjects.sort());
});

t.test("a live node keeps its claim, and a dead node's mail is taken over", async (t) => {
  const world = await startWorld(t);
  const stuck = await slowSmtp();
  t.teardown(stuck.close);
  const [first, second] = [senderOf(t, world, { smtpUrl: stuck.url }), senderOf(t, world)];
  await queue(world, ['slow 1']);
  for (let round = 0; round < 3; round++) {
    await first.runOnce();
    world.clock.advance(10);
    await finish(second);
  }
  t.strictSame(subjectsIn(world.smtp), []);
  world.clock.advance(5);
  await finish(second);
  t.strictSame(subjectsIn(world.smtp), ['slow 1']);
  stuck.release();
});

t.test('a node that stops finishes the mail under way and hands back the rest', async (t) => {
  const world = await startWorld(t);
  const smtp = await slowSmtp();
  t.teardown(smtp.close);
  const stopping = senderOf(t, world, { smtpUrl: smtp.url });
  await queue(world, ['slow 1', 'slow 2', 'slow 3']);
  await stopping.runOnce();
  await Promise.all([stopping.close(), smtp.release()]);
  await finish(senderOf(t, world));
  t.equal(smtp.messages.length, 1);
  t.strictSame([...subjectsIn(smtp), ...subjectsIn(world.smtp)].sort(), ['slow 1', 'slow 2', 'slow 3']);
});

t.test('off loopback, nothing is sent without TLS and a trusted certificate', async (t) => {
  const plain = await startSmtp();
  const selfSigned = await startSmtp({ disabledCommands: [], logger: false });
  for (const [smtp, cause] of [
    [plain, /STARTTLS/],
    [selfSigned, /certificate/],
  ] as const) {
    t.teardown(smtp.close);
    // The settings for a remote server, pointed at this test's own.
    const here = { host: '127.0.0.1', port: Number(new URL(smtp.url).port) };
    const transporter = createTransport({ ...smtpOptions('smtp://mail.example.com'), ...here });
    await t.rejects(transporter.sendMail({ from: 'a@example.com', to: 'b@example.com', text: 'link' }), cause);
    transporter.close();
    t.strictSame(smtp.messages, []);
  }
  t.match(smtpOptions('smtps://me%40example.com:p%2Fss@mail.example.com'), {
    secure: true,
    auth: { user: 'me@example.com', pass: 'p/ss' },
  });
});

t.test('without SMTP, mail is a private file whose path is logged', async (t) => {
  const world = await startWorld(t);
  await queue(world, ['owner 1', 'nothing']);
  await finish(senderOf(t, world, { smtpUrl: undefined }));
  const folder = mailFolder(world.services.config.dataDir);
  const [path, ...others] = readdirSync(folder).map((name) => join(folder, name));
  t.strictSame(others, []);
  t.equal(readFileSync(path, 'utf8'), '<p>owner 1</p>');
  t.equal(statSync(path).mode & 0o777, 0o600);
  t.ok(world.logLines.some((line) => JSON.parse(line).path === path));
});

t.test('settled rows go after two weeks, and unsent ones stay', async (t) => {
  const world = await startWorld(t);
  await queue(world, ['owner 1', 'nothing']);
  await finish(senderOf(t, world));
  await queue(world, ['owner 2']);
  const keptAfter = async (days) => {
    world.clock.advance(days * daySeconds);
    await finish(mailPruner(world.services));
    return (await world.services.db.rows(outbox)).map((mail) => mail.status).sort();
  };
  t.strictSame(await keptAfter(13), ['dropped', 'queued', 'sent']);
  t.strictSame(await keptAfter(2), ['queued']);
});
