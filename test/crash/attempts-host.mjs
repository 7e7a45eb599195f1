// A process that takes three attempts to their report, and then takes another. It kills itself at each stage that is new to it.
import { takeAttempt } from '../../src/app/user-actions/attempts';
import { attemptViews } from '../../src/presentation/attempts';
import { givenOptions, say } from '../stress/processes.mjs';
import { attempting, preferring, scriptOf } from '../support/attempts.mjs';
import { openEngine } from '../support/engine.mjs';
import { call } from '../support/script.mjs';

const { root, storage, cuts } = givenOptions();
const writing = (path, content) => attempting(call('write_file', { path, content }));
const attempts = [writing('one', 'fair\n'), writing('two', 'good\n'), attempting([])];
const settings = {
  permissions: 'auto',
  resume: 'always',
  projectCommands: { setup: '', check: 'true', copyFiles: [] },
};

const STAGES = ['attempts-started', 'work-judged', 'comparison-started', 'attempt-chosen', 'work-merged'];

function dieAtNewStage({ team: { state }, events = [] }) {
  const event = events.find(({ type }) => STAGES.includes(type));
  const cut = event && `${event.type} in goal ${state.goals.length}`;
  if (!cut || cuts.includes(cut)) return;
  say(cut);
  process.kill(process.pid, 'SIGKILL');
}

async function main() {
  const script = scriptOf(attempts, { judge: preferring('good') });
  const listen = (muster) => muster.onChange(dieAtNewStage);
  const engine = await openEngine({ root, storage, settings, script, listen });
  const team = engine.teams.all()[0] ?? (await engine.goal('Add it', { attempts: attempts.length }));
  const { state } = team;
  await team.until(() => state.goals[0].report);
  if (state.goals.length === 1) await takeAttempt(engine.muster, team, 1);
  await team.until(() => state.goals[1].report);
  await team.integration.review.apply();
  say({
    attempts: attemptViews(state),
    members: [...state.members.keys()],
    reports: state.goals.map(({ report }) => report),
  });
  await engine.teams.close();
  if (engine.faults.length > 0) throw new AggregateError(engine.faults);
}

void main();
