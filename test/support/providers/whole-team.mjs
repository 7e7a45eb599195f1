// One goal that takes a team through all that a provider may stumble on.
import { expect } from 'vitest';
import { changeModel } from '../../../src/app/user-actions/members';
import { withEndpoints } from '../../../src/models/endpoints';
import { startRig } from '../rig.mjs';
import { call, readRequest } from '../script.mjs';
import { KEY } from './index.mjs';

export const TRAITS = { contextTokens: 20_000, thinkingLevels: ['low', 'high'] };

export function portTo(servers) {
  const entries = Object.entries(servers).map(([name, { api, url, models }]) => [
    name,
    { api, url, models: Object.fromEntries(models.map((id) => [id, TRAITS])) },
  ]);
  return withEndpoints(
    { list: async () => [] },
    { endpoints: () => Object.fromEntries(entries), keyOf: async () => KEY },
  );
}

export function signalled() {
  let fire;
  const fired = new Promise((resolve) => (fire = resolve));
  return { fire, fired };
}

/** Ann reads until her context has been compacted, and the test may step in before each of her later replies. */
function teamScript(stepIn) {
  const read = (n) => ['Reading.', call('read_file', { path: `${n}.txt` }), call('list_files', { glob: `${n}.*` })];
  const complete = (task_id) => call('team_task_update', { task_id, expected_revision: 2, action: 'complete' });
  const progress = { reads: 0, notes: 0, sinceNotes: 0, thinking: new Set() };
  async function ann({ results, thinking }) {
    progress.thinking.add(thinking);
    if (results.some(({ name }) => name === 'team_task_update')) return 'Done.';
    if (progress.notes === 0) return read(progress.reads++);
    const step = progress.sinceNotes++;
    if (step === stepIn.length) return [call('write_file', { path: 'ann.txt', content: 'read' }), complete('task-1')];
    await stepIn[step]();
    return [call('list_files', { glob: `${step}.txt` }), call('list_files', { glob: `*${step}` })];
  }
  const lead = ({ step, mail }) => {
    if (step === 0) return call('plan_team');
    if (step > 1) return mail.length > 0 ? '# Report' : 'Planned.';
    return [
      call('team_create', { team_name: 'pair', members: [{ name: 'ann', thinking: 'high' }, { name: 'bob' }] }),
      call('team_task_create', { subject: 'read', owner: 'ann' }),
      call('team_task_create', { subject: 'copy', owner: 'bob', blocked_by: ['task-1'] }),
    ];
  };
  const bob = ({ step }) =>
    step > 0 ? 'Done.' : [call('write_file', { path: 'bob.txt', content: 'copied' }), complete('task-2')];
  function script(request) {
    if (request.tools.length === 0) return `Notes ${++progress.notes}.`;
    const seen = { ...readRequest(request), thinking: request.thinking };
    return { lead, ann, bob }[seen.member](seen);
  }
  return { script, progress };
}

const files = Object.fromEntries(
  Array.from({ length: 12 }, (_, n) => [`${n}.txt`, `${'word '.repeat(20)}\n`.repeat(70)]),
);

/**
 * The team works `here`, with parallel calls and thinking. In the middle of her task Ann's context is compacted, Muster
 * restarts, and she moves to a second model, to the server `there`, and back. Each server is started with the script.
 */
export async function runWholeTeam(startHere, startThere) {
  const atRestart = signalled();
  const moveTo = (ref) => changeModel(rig.team, ['ann'], ref);
  const nothing = () => undefined;
  const { script, progress } = teamScript([
    nothing,
    () => new Promise(atRestart.fire),
    nothing,
    () => moveTo(`here/${here.models[1]}`),
    nothing,
    () => moveTo(`there/${there.models[0]}`),
    nothing,
    () => moveTo(`here/${here.models[0]}`),
    nothing,
  ]);
  const [here, there] = [await startHere(script), await startThere(script)];
  const settings = { permissions: 'auto', resume: 'always' };
  let rig = await startRig({ files, settings, port: portTo({ here, there }) });
  const trouble = ({ pause, roster }) => pause?.detail ?? roster.find(({ error }) => error)?.error;
  async function unlessStopped(progressed) {
    await Promise.race([progressed, rig.until(trouble).catch(nothing)]);
    expect(trouble(rig.team.state)).toBeUndefined();
  }

  await rig.goal('read and copy');
  await unlessStopped(atRestart.fired);
  rig = await rig.restart({ port: portTo({ here, there }) });
  await unlessStopped(rig.until(({ goals }) => goals[0].report));
  await rig.rest();

  expect(rig.team.state.goals[0].report).toBe('# Report');
  expect([rig.read('ann.txt'), rig.read('bob.txt')]).toEqual(['read', 'copied']);
  expect(rig.team.state.members.get('ann').transcript.filter(({ failed }) => failed)).toEqual([]);
  return { rig, here, there, thinking: progress.thinking };
}
