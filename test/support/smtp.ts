import { once } from 'node:events';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';

/** A real SMTP server on loopback. Set `refuse` to make it turn mail away. */
export async function startSmtp(options = {}) {
  const smtp = {
    url: '',
    messages: [] as any[],
    refuse: false,
    close: () => new Promise((resolve) => server.close(resolve)),
  };
  const server = new SMTPServer({
    authOptional: true,
    disableReverseLookup: true,
    disabledCommands: ['STARTTLS'],
    closeTimeout: 50,
    async onData(stream, _session, done) {
      const message = await simpleParser(stream);
      if (smtp.refuse) return done(Object.assign(new Error('Try later'), { responseCode: 451 }));
      smtp.messages.push(message);
      done();
    },
    ...options,
  });
  // A client that is killed resets its connection, which is no fault of the test's.
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  smtp.url = `smtp://127.0.0.1:${server.server.address().port}`;
  return smtp;
}
