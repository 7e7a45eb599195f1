import { existsSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { findProgram } from '../../../scripts/prerequisites.mjs';
import { calls, startProject } from '../../support/command.mjs';
import { scratchFolder } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';

const settings = { 'muster.permissions': undefined };
const script = calls(call('run_command', { command: 'echo b > b.txt; touch ~/by-member' }));

/** A PATH without the sandbox's programs. */
function barePath() {
  const folder = scratchFolder();
  const installer = findProgram(['apt-get', 'dnf', 'pacman', 'zypper', 'apk']);
  for (const program of [findProgram(['git']), findProgram(['bash']), installer])
    symlinkSync(program, join(folder, basename(program)));
  return folder;
}

test('with no settings, commands and the check run unasked, and cannot write in the home folder', async () => {
  const project = await startProject({ script, settings });
  const { code, result } = await project.json('run', 'add b', '--check', 'touch ~/by-check; true');
  expect([code, result.files]).toEqual([0, ['b.txt']]);
  expect(['by-member', 'by-check'].filter((name) => existsSync(join(project.home, name)))).toEqual([]);
});

test('doctor tries the sandbox, and names a fallback model that is not there', async () => {
  const project = await startProject({ settings: { ...settings, 'muster.fallbackModels': ['nonesuch'] } });
  const { stdout } = await project.run('doctor');
  expect(stdout).toContain('The sandbox works here, and teams in worktrees use it.');
  expect(stdout).toContain('No model matches "nonesuch" in muster.fallbackModels.');
});

// macOS has its sandbox built in.
if (process.platform === 'linux')
  test('without bubblewrap, doctor gives the remedy and the first question says so', async () => {
    const project = await startProject({ settings, files: { Makefile: 'test:' }, script, env: { PATH: barePath() } });
    const { sandbox } = (await project.json('doctor')).result;
    expect(sandbox).toMatchObject({ available: false, remedy: expect.stringContaining('bubblewrap') });
    expect((await project.run('doctor')).stdout).toContain(`To fix this, run:\n    ${sandbox.remedy}`);

    const { code, result } = await project.json('run', 'add b');
    expect({ code, result }).toMatchObject({ code: 3, result: { status: 'waiting' } });
    expect(result.waiting[0].text).toMatch(/with your rights, without asking. There is no sandbox here.*bubblewrap/);
  });
