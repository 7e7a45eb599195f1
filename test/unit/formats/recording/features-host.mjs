// The real engine plays one story in which a user and a scripted model use what came with format 2.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { allowRequest, answerCheckProblem, refuseRequest } from '../../../../src/app/user-actions/answers';
import { takeAttempt } from '../../../../src/app/user-actions/attempts';
import { answerQuestion, interruptLead } from '../../../../src/app/user-actions/members';
import { applyChange, createBranch, previewApply } from '../../../../src/app/user-actions/result';
import { resumeTeam, retryNow } from '../../../../src/app/user-actions/teams';
import { ModelError } from '../../../../src/models/port';
import { isBusy } from '../../../../src/team/merging/state';
import { givenOptions } from '../../../stress/processes.mjs';
import { attempting, preferring, scriptOf } from '../../../support/attempts.mjs';
import { modelInfo, openEngine } from '../../../support/engine.mjs';
import { png } from '../../../support/images.mjs';
import { call, partsOf, readRequest } from '../../../support/script.mjs';
import { publicStateOf } from '../public-state.mjs';
import { COMMANDS, nextReply } from '../stored-goal.mjs';
import { atNeutralHome, foldersIn } from '../stored-home.mjs';

const { story, shown, dist, home } = givenOptions();
const { root, storage, worktreeFolder } = foldersIn(home);

const run = (command, more) => call('run_command', { command, ...more });
const write = (path, content) => call('write_file', { path, content });
const ask = (content, choices) => call('send_message', { recipient: 'user', content, choices });
const review = (...findings) =>
  call('submit_review', { requirements: [{ text: 'Add the files', met: true, evidence: 'They exist.' }], findings });
const MINOR = { path: 'first.txt', line: 1, text: 'It could be longer.', blocking: false };
const images = [{ name: 'mockup.png', bytes: png(1) }];

/** Gives the replies in turn, throws an error among them, and then says `last` for ever. */
const inTurn =
  (replies, last = 'Done.') =>
  () => {
    const reply = replies.shift() ?? last;
    if (reply instanceof Error) throw reply;
    return reply;
  };

/** At a part of a reply that has `stall`, the model calls that and sends no more. */
function portFor(script) {
  const models = [modelInfo('test/scripted'), modelInfo('test/spare')];
  async function* stream(request) {
    for (const part of partsOf(await script(readRequest(request))))
      yield part.stall ? await new Promise(() => part.stall()) : part;
  }
  return { list: async () => models, open: async (ref) => ({ info: modelInfo(ref), stream }) };
}

const open = (script, settings) =>
  openEngine({
    root,
    storage,
    port: portFor(script),
    settings: { permissions: 'sandbox', review: 'goal', worktreeFolder, projectCommands: COMMANDS, ...settings },
    surroundings: { runtime: { dist, node: process.execPath } },
  });

const until = (team, condition) => team.until(() => condition(team.state));
const finished = (team) => until(team, (state) => state.goals.at(-1).report && !isBusy(state));

async function nextRequest(team) {
  await until(team, ({ approvals }) => approvals.size > 0);
  return [...team.state.approvals.keys()][0];
}

async function applyOnly({ muster }, team, files) {
  await applyChange(muster, team, (await previewApply(muster, team, undefined, files)).tip, files);
}

/** It ends with a part of its change applied, and with a question that waits. */
async function sandboxedTeam() {
  const server = createServer((_, response) => response.end('fetched\n')).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const work = attempting([
    call('team_note', { text: 'The files end with a line break.' }),
    run(`curl -sf --noproxy '' http://127.0.0.1:${server.address().port}/ > first.txt`),
    run('true', { outside_sandbox: 'To see whether it differs.' }),
    write('second.txt', 'second\n'),
    ask('Which name next?', ['third', 'last']),
    ask('Tabs or spaces?', ['Tabs', 'Spaces']),
  ]);
  let stall;
  const hasStalled = new Promise((resolve) => (stall = resolve));
  const lead = inTurn([
    ['I will do it all myself, and', { stall }],
    new ModelError('unreachable', 'The server had an error.', 60_000, 500),
    new ModelError('quota', 'No credit', 0, 429),
    call('plan_team'),
    call('team_create', { team_name: 'crew', members: [{ name: 'ann' }] }),
    call('team_task_create', { subject: 'Add the files', owner: 'ann', files: ['list.txt:1-2'] }),
  ]);
  const ann = (seen) => (seen.allResults.some(({ name }) => name === 'team_task_update') ? 'Done.' : work(seen));
  const engine = await open(scriptOf([], { lead, ann, reviewer: () => review(MINOR) }), {
    fallbackModels: ['test/spare'],
  });
  const team = await engine.goal('Add the files in the picture.', { images, budget: { requests: 80 } });

  await hasStalled;
  await interruptLead(team);
  await engine.goal('Have a teammate add the files in the picture.', { images, team });
  await until(team, ({ members }) => members.get('lead').retry);
  await retryNow(team);
  await allowRequest(team, await nextRequest(team));
  await refuseRequest(team, await nextRequest(team), 'It does not.');
  await until(team, ({ questions }) => questions.get('ann')?.length === 2);
  await answerQuestion(team, team.state.questions.get('ann')[0].id, 'third');
  await until(team, (state) => state.reviews.at(-1)?.verdict && !isBusy(state));
  await applyOnly(engine, team, ['first.txt']);
  return { engine, team };
}

/** The third attempt changes nothing, the judge prefers the second, and the user takes the first. */
async function attempts() {
  const answers = [write('first.txt', 'plain\n'), write('first.txt', 'good\n'), run('true')].map((work) =>
    attempting(work),
  );
  const others = { judge: preferring('good'), reviewer: () => review(), lead: () => 'Done.' };
  const projectCommands = { ...COMMANDS, check: 'test -e first.txt' };
  const engine = await open(scriptOf(answers, others), {
    permissions: 'auto',
    defaultModel: 'test/scripted',
    projectCommands,
  });
  const team = await engine.goal('Add the files.', { attempts: 3, chosenModel: 'test/spare' });

  await until(team, ({ trial }) => trial.problem);
  await answerCheckProblem(team, 'retry');
  await until(team, ({ trial }) => trial.problem && !trial.isDue);
  await answerCheckProblem(team, 'go-on');
  await finished(team);
  await takeAttempt(engine.muster, team, 1);
  await until(team, (state) => state.attempts.all[0].task.merges.length > 0 && !isBusy(state));
  await createBranch(team, 'the-first-attempt');
  return { engine, team };
}

/** A team that release 0.1 left in the middle of its goal meets it in the sandbox, and is given another. */
async function continued() {
  const lead = inTurn([
    [call('team_note', { text: 'The summary is in summary.txt.' }), write('first.txt', 'first\n')],
    ask('Tabs or spaces?', ['Tabs', 'Spaces']),
  ]);
  const second = scriptOf([], { lead, reviewer: () => review(MINOR) });
  const engine = await open((seen) => (team.state.goals.length > 1 ? second(seen) : nextReply(team.state, seen)));
  const [team] = engine.teams.all();

  await resumeTeam(team);
  await finished(team);
  await engine.goal('Add the file in the picture.', { images, team });
  await until(team, ({ questions }) => questions.has('lead'));
  await answerQuestion(team, team.state.questions.get('lead')[0].id, 'Spaces');
  await finished(team);
  await applyOnly(engine, team, ['first.txt']);
  return { engine, team };
}

async function main() {
  const { engine, team } = await { 'sandboxed-team': sandboxedTeam, attempts, continued }[story]();
  await until(team, (state) => !isBusy(state));
  writeFileSync(shown, `${JSON.stringify(atNeutralHome(publicStateOf(team), home), undefined, 2)}\n`);
  await engine.muster.close();
  if (engine.faults.length > 0) throw new AggregateError(engine.faults, 'The engine logged errors.');
}

void main();
