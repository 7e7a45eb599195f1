import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { saveOutput } from '../../../src/workspace/output-files';
import { scratchFolder } from '../../support/rig.mjs';
import { eventually, startWorker } from './worker.mjs';

const fileIn = (output) => /of it in (\S+)\]/.exec(output)[1];

test("the middle of a command's output can be read, is not in the workspace, and goes with the team", async () => {
  const worker = await startWorker();
  expect(await worker.use('run_command', { command: 'seq 3' })).toBe('1\n2\n3\n[exit code 0]');
  const report = await worker.use('run_command', { command: 'seq 20000; false' });
  expect(report).not.toContain('\n9000\n');
  expect(await worker.use('read_file', { path: fileIn(report), offset: 9000, limit: 1 })).toMatch(/^9000\t9000\n/);
  expect(readdirSync(worker.root)).toEqual([]);

  await worker.rig.teams.delete(worker.rig.team);
  expect(existsSync(fileIn(report))).toBe(false);
});

test("a background command's output is kept when it ends, and of a flood only the start and the end", async () => {
  const worker = await startWorker();
  await worker.use('run_command', { command: 'seq 1000000', run_in_background: true });
  const [job] = worker.rig.team.state.jobs.values();
  await eventually(() => job.status).toBe('completed');
  const kept = readFileSync(fileIn(job.output), 'utf8');
  expect(kept).toMatch(/^1\n2\n[^]*\[\d+ characters were not kept\.\][^]*\n1000000\n$/);
  expect(kept.length).toBeLessThan(3_001_000);
});

test('a result is not lost if its output cannot be kept', async () => {
  const worktreeFolder = join(scratchFolder({ file: '' }), 'file');
  const worker = await startWorker({ settings: { worktreeFolder } });
  expect(await worker.use('run_command', { command: 'seq 20000' })).toMatch(
    /^\[The rest could not be kept[^]*\n20000\n/,
  );
});

test('the oldest files make way', async () => {
  const folder = scratchFolder();
  for (let age = 1; age <= 200; age++) {
    writeFileSync(join(folder, String(age)), '');
    utimesSync(join(folder, String(age)), 1000 - age, 1000 - age);
  }
  await saveOutput(join(folder, 'new'), 'text');
  expect(['new', '199', '200'].map((name) => existsSync(join(folder, name)))).toEqual([true, true, false]);
});
