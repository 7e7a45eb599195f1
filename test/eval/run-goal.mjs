// One goal, by one agent alone or by a team.
import { submitGoal } from '../../src/engine/goals';
import { READING_COMMANDS } from '../../src/permissions/reading-commands';
import { answerApproval } from '../../src/team/members/approvals';
import { isBusy } from '../../src/team/merging/state';
import { answerProblem, openProblem } from '../../src/team/merging/trial';
import { initRepository } from '../support/repository.mjs';
import { isInvalid, onBench, passesHidden, transcriptText } from './bench.mjs';

const AS_A_TEAM = 'Do this with a team.';
const REFUSAL = 'Only node and npm test may run here.';

/** The agent is a subagent of the user's, which has the workspace tools and knows of no team. */
async function startAlone({ teams, toolbox }, { goal }) {
  const team = teams.draft('alone', 'call-tool');
  const input = { description: 'the goal', prompt: goal, run_in_background: true };
  const { error } = await toolbox.call('subagent_fork', input, { team, caller: 'user', signal: team.closed });
  if (error) throw new Error(error.message);
  return team;
}

const startTeam = ({ teams }, { goal }) => submitGoal(teams, { text: `${goal} ${AS_A_TEAM}` });

/** A run ends when everyone is at rest or held, when the team pauses, as at its budget, or when the time is up. */
async function finish(team, seconds) {
  const { state } = team;
  const refuseAll = (change) => [...state.approvals.keys()].forEach((id) => answerApproval(change, id, false, REFUSAL));
  team.onCommit(() => state.approvals.size > 0 && team.commit('user', refuseAll).catch(() => undefined));
  const goOn = (change) => openProblem(state) && answerProblem(change, 'go-on');
  team.onCommit(() => openProblem(state) && team.commit('user', goOn).catch(() => undefined));
  const isHeld = () => state.working.size > 0 && [...state.working].every(({ hold }) => hold !== undefined);
  const ending = () => state.pause?.cause ?? (isHeld() ? 'loop' : isBusy(state) ? undefined : 'rest');
  await team.until(() => ending() !== undefined, AbortSignal.timeout(seconds * 1000)).catch(() => undefined);
  if (state.pause?.cause === 'model') throw new Error(state.pause.detail);
  return ending() ?? 'time';
}

export function runGoal(goal, { mode, port, requests, seconds, parallel }) {
  const settings = {
    budget: { requests },
    maxRunning: parallel,
    allowedCommands: [...READING_COMMANDS, 'node', 'npm test'],
    projectCommands: { setup: '', check: 'node --test', copyFiles: [] },
    disabledTools:
      mode === 'alone'
        ? ['subagent', 'subagent_fork', 'list_agents', 'send_message', 'report', 'read_goal', 'interrupt_agent']
        : [],
  };
  return onBench({ files: goal.files, prepare: initRepository, port, settings }, async (engine, root) => {
    const startedAt = Date.now();
    const team = await (mode === 'alone' ? startAlone : startTeam)(engine, goal);
    const ending = await finish(team, seconds);
    const { budget, members, result, roster } = team.state;
    const elapsed = (Date.now() - startedAt) / 1000;
    if (result?.files) await team.integration.review.apply();
    const entries = [...members.values()].flatMap(({ transcript }) => transcript);
    return {
      name: goal.name,
      passed: passesHidden(root, goal),
      ending,
      teammates: roster.length - 1,
      requests: budget.used.requests,
      tokens: budget.used.tokens,
      seconds: elapsed,
      calls: entries.filter(({ kind }) => kind === 'result').length,
      invalid: entries.filter(isInvalid).length,
      transcript: [...members.values()]
        .map(({ name, transcript }) => `# ${name}\n${transcriptText(transcript)}`)
        .join('\n\n'),
    };
  });
}
