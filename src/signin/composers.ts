import { accountOf, type Person, personById } from '../accounts/store.ts';
import type { OutboxRow } from '../mail/outbox.ts';
import type { Composer } from '../mail/sender.ts';
import type { Services } from '../services.ts';
import { inert, type Letter } from '../ui/letter.ts';
import { renderMail } from '../ui/mail-layout.tsx';
import { codeMinutes, revealCode } from './codes.ts';
import { codeById } from './store.ts';

type Write = (mail: OutboxRow, person: Person, accountName: string) => Promise<Letter | undefined> | Letter;

export function signInMail(services: Services): Record<string, Composer> {
  const { db, clock, config } = services;

  function composer(write: Write): Composer {
    return async (mail) => {
      const person = (await db.one(personById.of(mail.personId))) as Person;
      if (person.removedAt) return;
      const letter = await write(mail, person, inert((await accountOf(db, mail.accountId)).name, 80));
      return letter && renderMail(person, letter);
    };
  }

  const signIn: Write = async ({ subjectId }, person, account) => {
    const code = await db.one(codeById.of(subjectId));
    // Checking the purpose keeps an enrolment code out of the mail, whatever the outbox names.
    if (code?.purpose !== 'mail' || code.personId !== person.id || code.expiresAt <= clock.now()) return;
    const frame = {
      subject: `Sign in to ${account} on Countersign`,
      heading: `Sign in to ${account}`,
      footer: 'If you did not ask to sign in, you can ignore this mail. Do not forward it or give it to an agent.',
    };
    if (person.hasPasskey) {
      const paragraphs = [
        'You have a passkey, so a mailed link cannot sign you in.',
        'If you have lost it, ask an owner of the account, or whoever runs Countersign, for a recovery code.',
      ];
      return {
        ...frame,
        paragraphs,
        button: { label: 'Sign in with your passkey', url: `${config.publicUrl}/signin` },
      };
    }
    const paragraphs = [`This link works once, within ${codeMinutes} minutes.`];
    return { ...frame, paragraphs, button: { label: 'Sign in', url: revealCode(services, code).url } };
  };

  return {
    sign_in: composer(signIn),
    passkey_added: composer((_mail, _person, account) => ({
      subject: `A passkey was added for you at ${account}`,
      heading: 'A passkey was added',
      paragraphs: [
        `From now on, approving and signing in at ${account} need your passkey. A mailed link still shows you a request, and lets you reject it.`,
        'If you did not add it, tell whoever runs Countersign at once.',
      ],
      footer: 'Countersign sends this mail whenever a passkey is added in your name.',
    })),
  };
}
