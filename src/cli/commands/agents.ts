import type { Command } from 'commander';
import { createAgent, rotateAgentKey, updateAgent } from '../../accounts/agents.ts';
import { listAgents } from '../../accounts/lists.ts';
import { mailPending } from '../../approvals/notices.ts';
import { given } from '../../db/paging.ts';
import { validate } from '../../kernel/validate.ts';
import { visibleText } from '../../kernel/visible-text.ts';
import { agentChanges, newAgent } from '../../schemas/agents.ts';
import { type AccountOptions, type AccountScope, accountOptions, withAccount } from '../account-scope.ts';
import { type AgentOptions, agentOptionNames, agentOptions, agentSettings, choosePrincipal } from '../agent-options.ts';
import { activePeople, chooseAgent } from '../choose.ts';
import { accepted } from '../context.ts';
import { agentStatus, describeAgent, readBudget } from '../describe-agent.ts';
import { commandLine, examples, print, shownOnce, table } from '../output.ts';
import { allPages } from '../paging.ts';
import { someChange } from '../typed-options.ts';

type AgentWork<Options> = (scope: AccountScope, agentId: string, options: Options) => Promise<void>;

/** An action for a command whose argument names an agent. */
function onAgent<Options extends AccountOptions>(
  work: AgentWork<Options>,
): (typed: string | undefined, options: Options) => Promise<void> {
  return (typed, options) =>
    withAccount(options, async (scope) => {
      const { id } = await chooseAgent(scope.db, scope.account.id, typed, '[agent]');
      await work(scope, id, options);
    });
}

function list(options: AccountOptions): Promise<void> {
  return withAccount(options, async ({ db, account, money }) => {
    const all = await allPages((page) => listAgents(db, account.id, page));
    const rows = all.data.map((agent) => [
      agent.id,
      agent.name,
      agentStatus(agent),
      money(agent.thresholdMinor),
      agent.mandate.dailyLimitMinor === null ? null : money(agent.mandate.dailyLimitMinor),
    ]);
    const whenEmpty = `There is no agent yet. Make one with: ${commandLine('agents create Buyer')}`;
    print(options, all, () => table(['Id', 'Name', 'Status', 'Asks from>', 'Daily limit>'], rows, whenEmpty));
  });
}

function create(name: string, options: AgentOptions & { test?: boolean }): Promise<void> {
  return withAccount(options, async (scope) => {
    const settings = await agentSettings(options, scope);
    const approvers = (await activePeople(scope.db, scope.account.id)).filter(({ roles }) =>
      roles.includes('approver'),
    );
    settings.principalIds ??= [choosePrincipal(approvers)];
    const names = { ...agentOptionNames, name: '<name>' };
    const input = accepted(validate(newAgent, given({ ...settings, name, test: options.test })), names);
    const agent = await scope.change((books) => createAgent(books, input), names);
    const described = await describeAgent(scope, agent.id);
    print(options, agent, () => `${described}\n\n${shownOnce("The agent's key", agent.key)}`);
  });
}

const show: AgentWork<AccountOptions> = async (scope, agentId, options) => {
  const described = await describeAgent(scope, agentId);
  print(options, await readBudget(scope, agentId), () => described);
};

const set: AgentWork<AgentOptions & { name?: string }> = async (scope, agentId, options) => {
  const names = { ...agentOptionNames, name: '--name' };
  const typed = someChange({ ...(await agentSettings(options, scope)), name: options.name });
  const changes = accepted(validate(agentChanges, typed), names);
  const agent = await scope.change((books) => updateAgent(books, agentId, changes, mailPending), names);
  const described = await describeAgent(scope, agentId);
  print(options, agent, () => described);
};

function setSuspended(suspended: boolean): AgentWork<AccountOptions> {
  return async ({ change }, agentId, options) => {
    const agent = await change((books) => updateAgent(books, agentId, { suspended }, mailPending));
    const outcome = suspended ? 'is suspended. Its orders and tool calls are refused.' : 'is no longer suspended.';
    print(options, agent, () => `${visibleText(agent.name)} ${outcome}`);
  };
}

const rotateKey: AgentWork<AccountOptions> = async ({ change }, agentId, options) => {
  const agent = await change((books) => rotateAgentKey(books, agentId));
  print(options, agent, () =>
    shownOnce(`The old key has stopped. The new key of ${visibleText(agent.name)}`, agent.key),
  );
};

export function define(command: Command): void {
  const forAgent = (name: string, description: string): Command =>
    accountOptions(command.command(name).description(description)).argument(
      '[agent]',
      'its id or name; needed only when there are several',
    );

  accountOptions(command.command('list', { isDefault: true }).description('list agents')).action(list);
  const creating = accountOptions(
    command.command('create <name>').description('create an agent and show its key once'),
  );
  agentOptions(creating.option('--test', 'a test agent: a tenth of the threshold, and no use of the wallet')).action(
    create,
  );
  forAgent('show', 'show its mandate and what is left of its limits').action(onAgent(show));
  const setting = forAgent('set', 'change the settings that you give').option('--name <name>', 'a new name');
  agentOptions(setting).action(onAgent(set));
  forAgent('suspend', 'refuse its orders and tool calls').action(onAgent(setSuspended(true)));
  forAgent('resume', 'end a suspension').action(onAgent(setSuspended(false)));
  forAgent('rotate-key', 'replace its key; the old one stops at once').action(onAgent(rotateKey));

  const creation = 'agents create Buyer --purpose "Field supplies" --daily-limit 500 --rolling-limit 2000/30';
  const change = 'agents set Buyer --merchant "Example Supply" --daily-limit none';
  examples(creating, creation);
  examples(setting, change);
  examples(command, creation, change, 'agents suspend Buyer');
}
