import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder, startRig } from '../support/rig.mjs';
import { whenTeams } from '../unit/teams/windows.mjs';
import { eventually, survivors } from '../unit/workspace/worker.mjs';
import { bundleHost, dropLeases, startHost } from './processes.mjs';
import { peerOf, ROUNDS, TEAMMATES } from './scripts.mjs';
import { randomBelow, SEEDS } from './seeds.mjs';

async function runWithKills(folders, seed) {
  const bundle = await bundleHost('host.mjs');
  const random = randomBelow(seed);
  const acknowledged = [];
  for (let life = 0; ; life++) {
    const host = startHost(bundle, { ...folders, script: 'busy', life });
    let linesLeft = random(5) === 0 ? 1 : 2 + random(40);
    const delayMs = random(linesLeft === 1 ? 30 : 5);
    for await (const line of host.lines) {
      const fact = JSON.parse(line);
      if (fact.kind === 'acknowledged') acknowledged.push(fact);
      if (--linesLeft === 0) setTimeout(host.kill, delayMs);
    }
    const [code, signal] = await host.ended;
    if (signal !== 'SIGKILL') return { code, kills: life, acknowledged };
    dropLeases(folders.storage);
  }
}

/** Each call with its result. Fails unless every reply is followed at once by one result a call. */
function callsIn(transcript) {
  const calls = transcript.flatMap((entry, at) =>
    (entry.calls ?? []).map((made, index) => {
      const result = transcript[at + 1 + index];
      expect(result).toMatchObject({ kind: 'result', call: made.id });
      return { ...made, ...result, isUnknown: result.output.startsWith('Outcome unknown') };
    }),
  );
  expect(transcript.filter(({ kind }) => kind === 'result')).toHaveLength(calls.length);
  return calls;
}

test.for(SEEDS)(
  'a team that is killed again and again loses nothing and repeats nothing (seed %i)',
  async (seed, t) => {
    const folders = { root: scratchFolder(), storage: scratchFolder() };
    const { code, kills, acknowledged } = await runWithKills(folders, seed);
    expect(code).toBe(0);
    const rig = await startRig(folders);
    expect(rig.teams.all()).toHaveLength(1);
    const { state } = rig.team;
    expect(state.goals).toMatchObject([{ text: 'work', report: '# Report' }]);
    expect([...state.tasks.values()].map(({ status }) => status)).toEqual(Array(3).fill('completed'));
    expect(callsIn(state.roster[0].transcript).map(({ failed }) => failed)).toEqual(Array(4).fill(false));

    const log = rig.read('log').trim().split('\n');
    expect(log, 'no command ran twice').toEqual([...new Set(log)]);
    const mailOf = (name, sender) =>
      state.members
        .get(name)
        .transcript.flatMap(({ messages = [] }) => messages)
        .filter(({ from }) => from === sender)
        .map(({ content }) => content);
    let cut = 0;
    for (const name of TEAMMATES) {
      const promised = acknowledged.filter(({ recipient }) => recipient === name).map(({ content }) => content);
      const notes = mailOf(name, 'user');
      expect(notes).toEqual([...new Set(notes)]);
      expect(notes.filter((content) => promised.includes(content))).toEqual(promised);
      const marks = Array.from({ length: ROUNDS }, (_, step) => `${name}-${step}`);
      expect(mailOf(peerOf(name), name)).toEqual(marks);

      const calls = callsIn(state.members.get(name).transcript);
      for (const [step, mark] of marks.entries()) {
        const [command, , write] = calls.slice(step * 3);
        if (command.isUnknown) cut++;
        else expect([command.output, log.includes(`ended ${mark}`)]).toEqual(['[exit code 0]', true]);
        if (!write.isUnknown || existsSync(join(folders.root, 'out', mark))) {
          expect(rig.read(`out/${mark}`)).toBe(mark.repeat(1000));
        }
      }
    }
    expect(cut).toBeGreaterThan(0);
    expect(rig.requests).toEqual([]);
    await t.annotate(`${kills} kills, ${acknowledged.length} acknowledged messages, ${cut} commands cut`);
  },
);

test("a killed host's commands die with it, and a waiting window takes its team over by itself", async (t) => {
  const folders = { root: scratchFolder(), storage: scratchFolder() };
  const host = startHost(await bundleHost('host.mjs'), { ...folders, script: 'hanging' });
  const lists = ['job', 'call'].map((name) => join(folders.root, name));
  await eventually(() => lists.every(existsSync)).toBe(true);
  const pids = lists.flatMap((file) => readFileSync(file, 'utf8').trim().split(' '));
  const rig = await startRig({ ...folders, settings: { resume: 'always' } });
  expect(rig.team.barrier).toEqual({ kind: 'elsewhere' });
  expect(survivors(pids)).toHaveLength(6);

  host.kill();
  const killedAt = performance.now();
  await eventually(() => survivors(pids)).toEqual([]);
  await whenTeams(rig, (teams) => !teams.current.barrier);
  const tookMs = Math.round(performance.now() - killedAt);
  await rig.rest();

  const { roster, jobs } = rig.team.state;
  expect(tookMs).toBeLessThan(20_000);
  expect(callsIn(roster[0].transcript).map(({ isUnknown }) => isUnknown)).toEqual([false, true]);
  expect(jobs.get('job-1').output).toMatch(/^Outcome unknown/);
  await t.annotate(`taken over after ${tookMs} ms`);
});
