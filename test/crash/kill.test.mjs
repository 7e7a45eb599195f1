import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callsOf } from '../stress/transcripts.mjs';
import { scratchFolder, startRig } from '../support/rig.mjs';
import { whenTeams } from '../unit/teams/windows.mjs';
import { eventually, survivors } from '../unit/workspace/worker.mjs';
import { bundleHost, startHost } from './hosts.mjs';

test("a killed host's commands die with it, and a waiting window takes its team over by itself", async (t) => {
  const folders = { root: scratchFolder(), storage: scratchFolder() };
  const host = startHost(await bundleHost('../stress/kills/host.mjs'), { ...folders, script: 'hanging' });
  const lists = ['job', 'call'].map((name) => join(folders.root, name));
  await eventually(() => lists.every(existsSync)).toBe(true);
  const pids = lists.flatMap((file) => readFileSync(file, 'utf8').trim().split(' '));
  const rig = await startRig({ ...folders, settings: { resume: 'always' } });
  expect(rig.team.whyReadOnly).toMatchObject({ kind: 'elsewhere', owner: { runner: 'window' } });
  expect(survivors(pids)).toHaveLength(6);

  host.kill();
  const killedAt = performance.now();
  await eventually(() => survivors(pids)).toEqual([]);
  await whenTeams(rig, (teams) => !teams.current.whyReadOnly);
  const tookMs = Math.round(performance.now() - killedAt);
  await rig.rest();

  const { roster, jobs } = rig.team.state;
  expect(tookMs).toBeLessThan(20_000);
  expect(callsOf(roster[0]).map(({ isUnknown }) => isUnknown)).toEqual([false, true]);
  expect(jobs.get('job-1').output).toMatch(/^Outcome unknown/);
  await t.annotate(`taken over after ${tookMs} ms`);
});
