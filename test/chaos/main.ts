import { Command, Option } from 'commander';
import { brokenBuilds } from './broken-builds.ts';
import { runCampaign } from './campaign.ts';
import { rules, type Violation } from './checker.ts';

const sizes = { short: { kills: 6, operations: 3000 }, full: { kills: 200, operations: 200_000 } };

const options = new Command('npm run chaos --')
  .description(
    'Breaks real servers under load, then checks the promises against what the clients were told. Linux only.',
  )
  .option('--full', `at least ${sizes.full.kills} kills and ${sizes.full.operations} operations`)
  .option('--broken', 'show that the checker fails builds with a flaw put in')
  .option('--overload', 'flood one server, and watch its answers and its memory')
  .option('--seed <number>', "decides the clients' choices and the faults, but not their timing", Number, 1)
  .addOption(new Option('--database <name>', 'one of the two').choices(['sqlite', 'postgres']))
  .option('--postgres-binaries <folder>', 'where initdb and pg_ctl are; "pg_config --bindir" if left out')
  .parse()
  .opts();
const { seed, postgresBinaries } = options;
const databases = options.database ? [options.database] : ['sqlite', 'postgres'];

function printViolations(violations: Violation[]) {
  for (const rule of new Set([...Object.keys(rules), ...violations.map((violation) => violation.rule)])) {
    const found = violations.filter((violation) => violation.rule === rule);
    console.log(found.length === 0 ? `  holds     ${rule}` : `  VIOLATED  ${rule} (${found.length} times)`);
    for (const { detail } of found.slice(0, 5)) console.log(`              ${detail}`);
  }
}

async function campaigns() {
  const size = sizes[options.full ? 'full' : 'short'];
  const share = { kills: size.kills / databases.length, operations: size.operations / databases.length };
  const runs = databases.map(async (database) => {
    const { figures, faultCounts, violations, errorsLogged } = await runCampaign({
      database,
      seed,
      postgresBinaries,
      ...share,
    });
    console.log(`\n${database}, seed ${seed}`);
    for (const [name, count] of Object.entries({ ...figures, ...faultCounts })) {
      console.log(`  ${count.toLocaleString('en-US').padStart(8)}  ${name}`);
    }
    printViolations(violations);
    if (violations.length > 0) console.log(errorsLogged.slice(0, 5).join('\n'));
    return violations.length === 0;
  });
  return (await Promise.all(runs)).every(Boolean);
}

async function catchBrokenBuilds() {
  let areAllCaught = true;
  for (const { flaw, breaks, patches, faults = [] } of brokenBuilds) {
    const plan = { database: databases[0], seed, postgresBinaries, patches, faults, kills: 1, operations: 1500 };
    const found = (await runCampaign(plan)).violations.filter(({ rule }) => rule === breaks);
    console.log(`${found.length > 0 ? 'caught' : 'MISSED'}  a build that ${flaw}`);
    console.log(`        "${breaks}" failed ${found.length} times: ${found[0]?.detail}`);
    areAllCaught &&= found.length > 0;
  }
  return areAllCaught;
}

async function overload() {
  const { runOverload } = await import('./overload.ts');
  const verdicts: boolean[] = [];
  for (const database of databases) verdicts.push(await runOverload({ database, postgresBinaries }));
  return verdicts.every(Boolean);
}

// Leaving by `exit` lets each stage stop its processes and remove its folders.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
const run = options.broken ? catchBrokenBuilds : options.overload ? overload : campaigns;
process.exit((await run()) ? 0 : 1);
