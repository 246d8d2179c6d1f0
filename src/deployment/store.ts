import type { Database } from '../db/database.ts';
import type { Reader, Session } from '../db/session.ts';
import { Table } from '../db/table.ts';
import { addSeconds, type Instant } from '../kernel/time.ts';

/** The database's one row about itself. */
export interface Deployment {
  id: 1;
  keysFingerprint: string;
  signingKid: string;
  /** Set on a SQLite file whose contents now live on in PostgreSQL. */
  movedAt: Instant | null;
}

const deployment = new Table<Deployment>({
  name: 'deployment',
  primaryKey: ['id'],
  columns: { id: 'integer', keysFingerprint: 'text', signingKid: 'text', movedAt: 'text' },
});

export async function readDeployment(reader: Reader): Promise<Deployment | undefined> {
  return (await reader.rows(deployment))[0];
}

/** Of simultaneous first starts, one wins. */
export function foundDeployment(db: Database, keysFingerprint: string, signingKid: string): Promise<Deployment> {
  return db.transaction(async (session) => {
    await session.query(
      session.sql(deployment.name).insert({ id: 1, keysFingerprint, signingKid }).onConflict().ignore(),
    );
    return (await readDeployment(session)) as Deployment;
  });
}

export async function changeDeployment(session: Session, changes: Partial<Deployment>): Promise<void> {
  await session.query(session.sql(deployment.name).update(changes));
}

/** Nodes report, and keys are added and put to use, one at a time. */
export function withDeploymentLocked<Result>(
  db: Database,
  work: (session: Session, locked: Deployment) => Promise<Result>,
): Promise<Result> {
  return db.transaction(async (session) => {
    const [locked] = await session.rows(deployment, (query) => query.forUpdate());
    return work(session, locked as Deployment);
  });
}

/** A running server. */
export interface Node {
  id: string;
  /** Its host and process, for the operator. */
  name: string;
  /** The signing keys that it can verify. */
  kids: string[];
  seenAt: Instant;
}

const nodes = new Table<Node>({
  name: 'nodes',
  primaryKey: ['id'],
  columns: { id: 'text', name: 'text', kids: 'json', seenAt: 'text' },
  mutable: ['kids', 'seenAt'],
});

/** A node that has been silent for this long is taken for dead. */
export const nodeLifeSeconds = 30;

export function saveNode(session: Session, verb: 'put' | 'remove', node: Node): Promise<void> {
  return session.flush([{ table: nodes, verb, rows: [node] }]);
}

/** Forgets the dead ones as it goes. */
export async function liveNodes(session: Session, now: Instant): Promise<Node[]> {
  await session.query(session.sql(nodes.name).delete().where('seenAt', '<', addSeconds(now, -nodeLifeSeconds)));
  return session.rows(nodes);
}
