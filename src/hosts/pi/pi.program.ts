// The extension that pi loads with -e. It runs in pi's process, afresh for each of pi's sessions.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { TEAM_SERVER, TOOL_TIMEOUT_S } from '../agent/team-server';
import type { Context, Pi, ToolInfo } from './extension-api';
import { gate } from './gate';
import { Link } from './link';
import { Briefing, BRIEFING_VARIABLE } from './messages';
import { CurrentRules } from './rules';
import { meterSteps } from './steps';
import { reportPrompts } from './prompts';
import { obeyOrders, reportTurns } from './turns';

/** Why pi cannot work as a member, if it cannot. */
async function obstacle(pi: Pi, { model, modelRegistry }: Context): Promise<string | undefined> {
  const isLoggedIn =
    model !== undefined &&
    (modelRegistry.hasConfiguredAuth(model) ||
      (await modelRegistry.getProviderAuth(model.provider).catch(() => undefined)) !== undefined);
  if (!isLoggedIn) {
    const where = model && model.provider !== 'unknown' ? ` to ${model.provider}` : '';
    return `pi is not logged in${where}. Run "pi" in a terminal and use /login, then start the member again.`;
  }
  if (!pi.getCommands().some(({ name }) => name === 'mcp'))
    return 'MCP is turned off in pi, so it cannot reach the team\'s tools. Turn it on with "pi config", and leave --no-mcp out of muster.agents.';
  return undefined;
}

const isTeamTool = ({ namespace }: ToolInfo): boolean => namespace?.name === `mcp__${TEAM_SERVER}`;

function offerTeamTools(pi: Pi, link: Link, { url, token }: Briefing['gateway']): void {
  const headers = { Authorization: `Bearer ${token}` };
  const register = (): void =>
    pi.registerMcpServer(TEAM_SERVER, { url: `${url}/mcp`, headers, exposure: 'direct', timeout: TOOL_TIMEOUT_S });
  register();

  // pi gives up on a server that was unreachable when its session started, so the server is registered again.
  let wasLost = false;
  link.on('lost', () => (wasLost = true));
  link.on('order', () => {
    if (wasLost && link.state.session !== undefined && !pi.getAllTools().some(isTeamTool)) {
      pi.unregisterMcpServer(TEAM_SERVER);
      register();
    }
    wasLost = false;
  });
}

function reportDialogs(pi: Pi, link: Link): void {
  pi.on('ui_prompt_start', ({ title }) => {
    const question = title?.split('\n', 1)[0]?.slice(0, 100);
    link.report({ dialog: question ? `an answer to "${question}" in its terminal` : 'a dialog in its terminal' });
  });
  pi.on('ui_prompt_end', () => link.report({ dialog: undefined }));

  // The trust dialog has no event of its own, and this event also fires when a saved decision skips it. So `ui.select`,
  // which opens it, is wrapped.
  pi.on('project_trust', (_, { ui }) => {
    const { select } = ui;
    ui.select = (...question) => {
      link.report({ dialog: 'the trust dialog in its terminal' });
      return select(...question).finally(() => {
        ui.select = select;
        link.report({ dialog: undefined });
      });
    };
    return { trusted: 'undecided' };
  });
}

function muster(pi: Pi): void {
  const briefing = Briefing.parse(JSON.parse(readFileSync(process.env[BRIEFING_VARIABLE] ?? '', 'utf8')));
  const { gateway, prompt } = briefing;
  const link = new Link(gateway);
  const rules = new CurrentRules(briefing);

  offerTeamTools(pi, link, gateway);
  // --append-system-prompt would displace the user's APPEND_SYSTEM.md.
  pi.on('before_agent_start', ({ systemPromptOptions }) => {
    systemPromptOptions.sections.team = prompt;
  });
  pi.on('tool_call', async (call, context) => {
    const tool = pi.getAllTools().find(({ name }) => name === call.toolName);
    if (!tool || !isTeamTool(tool)) return gate(call, tool, briefing, context, rules);
    await link.reachable(context.signal);
    return undefined;
  });

  reportDialogs(pi, link);
  reportPrompts(pi, link);
  reportTurns(pi, link);
  obeyOrders(pi, link);
  meterSteps(pi, gateway);

  pi.on('session_start', async (_, context) => {
    const text = await obstacle(pi, context);
    if (text === undefined) link.report({ session: context.sessionManager.getSessionId() });
    else link.report({ ending: { id: randomUUID(), kind: 'failed', text } });
  });
  pi.on('session_shutdown', () => link.close());
}

// pi uses a CommonJS module's exports as the factory, and does not look for a default export.
module.exports = muster;
