import { setTimeout as delay } from 'node:timers/promises';
import { approvalIdIn } from '../../src/approvals/review-link.ts';
import { startSmtp } from '../support/smtp.ts';

export type MailFault = 'stall' | 'refuse';

/** The principals' mail server. It keeps only the review links. */
export async function startMailbox() {
  const mailbox = {
    fault: undefined as MailFault | undefined,
    /** By approval id. */
    links: new Map<string, string>(),
    onLink: (_approvalId: string) => {},
  };
  const smtp = await startSmtp({
    async onData(stream, _session, done) {
      // A sender that is killed leaves its message unfinished.
      const chunks = await stream.toArray().catch(() => undefined);
      if (!chunks) return;
      while (mailbox.fault === 'stall') await delay(50);
      if (mailbox.fault === 'refuse') return done(Object.assign(new Error('Try later'), { responseCode: 451 }));
      // Undoing the soft line breaks is all that a link needs, and far cheaper than parsing the mail.
      const token = /\/review\/(\w+)/.exec(Buffer.concat(chunks).toString().replaceAll('=\r\n', ''))?.[1];
      const approvalId = token && approvalIdIn(token);
      if (approvalId && !mailbox.links.has(approvalId)) {
        mailbox.links.set(approvalId, `/review/${token}`);
        mailbox.onLink(approvalId);
      }
      done();
    },
  });
  return Object.assign(mailbox, { url: smtp.url, close: smtp.close });
}
