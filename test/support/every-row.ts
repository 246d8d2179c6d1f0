/** The whole database as text, for showing that a secret is nowhere in it. */
export async function everyRow({ services: { db } }) {
  const tables = await db.query(
    db.engine.name === 'postgres'
      ? db.sql('pg_tables').select('tablename as name').where({ schemaname: 'public' })
      : db.sql('sqlite_master').select('name').where({ type: 'table' }),
  );
  const rows = [];
  for (const { name } of tables) rows.push(await db.query(db.sql(name)));
  return JSON.stringify(rows);
}
