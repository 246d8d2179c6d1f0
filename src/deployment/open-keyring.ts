import { existsSync } from 'node:fs';
import type { Database } from '../db/database.ts';
import { Keyring } from '../signing/keyring.ts';
import { createKeysFile, fingerprintOf, readKeysFile } from '../signing/keys-file.ts';

async function storedFingerprint(db: Database): Promise<string | undefined> {
  const [row] = await db.query(db.sql('deployment').select('keysFingerprint as fingerprint'));
  return row?.fingerprint;
}

/** New keys beside a used database would silently break every link, approval and checkpoint, so that is refused. */
export async function openKeyring(db: Database, path: string): Promise<Keyring> {
  const stored = await storedFingerprint(db);
  if (!existsSync(path)) {
    if (stored)
      throw new Error(`The keys file ${path} is missing. Put back this database's own, or set COUNTERSIGN_KEYS_FILE.`);
    createKeysFile(path);
  }
  const keys = readKeysFile(path);
  const keysFingerprint = fingerprintOf(keys);
  if (!stored) {
    await db.transaction((session) =>
      session.query(session.sql('deployment').insert({ id: 1, keysFingerprint }).onConflict().ignore()),
    );
  }
  if ((stored ?? (await storedFingerprint(db))) !== keysFingerprint) {
    throw new Error(`The keys file ${path} belongs to another deployment. Put back this database's own.`);
  }
  return new Keyring(keys);
}
