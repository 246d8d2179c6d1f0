import { generateKeyPairSync, hash, randomBytes, sign } from 'node:crypto';
import { isoCBOR } from '@simplewebauthn/server/helpers';
import { newOrigin } from '../../src/kernel/origin.ts';
import { issueEnrolment } from '../../src/signin/codes.ts';
import { unescaped, visitor } from './principal.ts';

const flags = { present: 0x01, verified: 0x04, attested: 0x40 };

function optionsIn(page) {
  const json = /data-options="([^"]+)"/.exec(page.html)?.[1];
  if (!json) throw new Error(`The page asks for no passkey: ${page.text}`);
  return JSON.parse(unescaped(json));
}

/** A passkey with a real P-256 key. Like a synced one, it keeps no counter. Each method gives a form's `credential`. */
export function softPasskey(url: string) {
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const id = randomBytes(16);

  function answer(type, challenge, { origin = url, verified = true }, attested = Buffer.alloc(0)) {
    const bits = flags.present | (verified ? flags.verified : 0) | (attested.length > 0 ? flags.attested : 0);
    const site = hash('sha256', new URL(url).hostname, 'buffer');
    return {
      clientData: Buffer.from(JSON.stringify({ type, challenge, origin })),
      authData: Buffer.concat([site, Buffer.from([bits, 0, 0, 0, 0]), attested]),
    };
  }

  function credential(parts) {
    const response = Object.fromEntries(
      Object.entries(parts).map(([name, bytes]) => [name, Buffer.from(bytes as any).toString('base64url')]),
    );
    return JSON.stringify({
      id: id.toString('base64url'),
      rawId: id.toString('base64url'),
      type: 'public-key',
      response,
    });
  }

  return {
    publicKey,
    create(page, { fmt = 'none', statement = [], ...quirks }: any = {}) {
      const { x, y } = publicKey.export({ format: 'jwk' });
      const key = isoCBOR.encode(
        new Map<number, any>([
          [1, 2],
          [3, -7],
          [-1, 1],
          [-2, Buffer.from(x, 'base64url')],
          [-3, Buffer.from(y, 'base64url')],
        ]),
      );
      const attested = Buffer.concat([Buffer.alloc(16), Buffer.from([0, id.length]), id, key]);
      const { clientData, authData } = answer('webauthn.create', optionsIn(page).challenge, quirks, attested);
      const attestation = new Map<string, any>([
        ['fmt', fmt],
        ['attStmt', new Map(statement)],
        ['authData', authData],
      ]);
      return credential({ clientDataJSON: clientData, attestationObject: isoCBOR.encode(attestation) });
    },
    get(page, quirks = {}) {
      const { clientData, authData } = answer('webauthn.get', optionsIn(page).challenge, quirks);
      const signature = sign('sha256', Buffer.concat([authData, hash('sha256', clientData, 'buffer')]), privateKey);
      return credential({ clientDataJSON: clientData, authenticatorData: authData, signature });
    },
  };
}

/** The link that `countersign login --enrol` prints. */
export async function enrolmentLink({ services, accountId, ownerId }, personId = ownerId, purpose?) {
  const issued = await services.writer.run(newOrigin(accountId, 'cli'), (books) =>
    issueEnrolment(books, services, personId, purpose),
  );
  return issued.url;
}

/** Gives the new passkey, and the visitor that adding it signed in. */
export async function enrol(world, personId?, purpose?) {
  const [browser, passkey, link] = [
    visitor(world.url),
    softPasskey(world.url),
    await enrolmentLink(world, personId, purpose),
  ];
  const page = await browser.post(link, { name: 'Test key', credential: passkey.create(await browser.get(link)) });
  if (page.path !== '/security') throw new Error(`No passkey was added: ${page.text}`);
  return { browser, passkey };
}
