// Runs inside the extension host, as `extensionTestsPath`, beside the packaged Muster and the tour's model.
// It must pass on Linux, macOS and Windows, and open no dialog: an editor that runs tests refuses to show one.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { GOAL, JOBS, pathsOf } from '../../../tour/plan.mjs';
import { fingerprint, git } from '../../support/repository.mjs';
import { runTests } from './run-tests.mjs';

const MODEL = 'scripted-tour/tour';

const extension = () => vscode.extensions.getExtension('muster.muster');

function valueOf({ value, error }) {
  assert.equal(error, undefined);
  return value;
}

const callTool = async (...call) => valueOf(await extension().exports.callTool(...call));
const runCommand = async (...command) => valueOf(await vscode.commands.executeCommand(...command));

async function configure(settings) {
  for (const [name, value] of Object.entries(settings))
    await vscode.workspace.getConfiguration('muster').update(name, value, vscode.ConfigurationTarget.Global);
}

const tests = {
  async 'activates, and exports its API'() {
    assert.equal((await extension().activate()).version, 1);
  },

  async 'registers every command of its manifest'() {
    const registered = await vscode.commands.getCommands();
    const declared = extension().packageJSON.contributes.commands.map(({ command }) => command);
    assert.deepEqual(
      declared.filter((command) => !registered.includes(command)),
      [],
    );
  },

  async 'takes a goal through worktrees, the check and the review, and changes the project only on Apply'() {
    await vscode.extensions.getExtension('muster.tour').activate();
    await configure({ permissions: 'auto', check: 'npm test' });
    const project = vscode.workspace.workspaceFolders[0].uri.fsPath;
    const before = fingerprint(project);

    const { team: id } = await runCommand('muster.startTeam', { text: GOAL, model: MODEL });
    const team = (await extension().exports.teams()).find((one) => one.id === id);
    const asUser = { team: id, as: 'user' };
    await team.waitAll();
    assert.match((await callTool('read_goal', {}, asUser)).report, /is added and tested[^]*pass 4\n. fail 0/);
    assert.deepEqual(
      (await callTool('team_task_list', {}, asUser)).tasks.map((task) => [task.owner, task.verdict?.outcome]),
      JOBS.map(({ owner }) => [owner, 'passed']),
    );
    assert.deepEqual(
      (await team.review()).requirements.map(({ text, met }) => [text, met]),
      JOBS.map(({ subject }) => [subject, true]),
    );
    assert.deepEqual(fingerprint(project).files, before.files);

    const paths = JOBS.flatMap(pathsOf).sort();
    assert.deepEqual(await runCommand('muster.applyChanges', { team: id }), { files: paths.length });
    const changed = git(project, 'ls-files', '--modified', '--others', '--exclude-standard');
    assert.deepEqual(changed.split('\n').sort(), paths);
    for (const { path, to } of JOBS.flatMap(({ changes }) => changes))
      assert.ok(readFileSync(join(project, path), 'utf8').includes(to), `${path} lacks the team's text`);
    assert.equal(fingerprint(project).index, before.index);
    // In desktop VS Code, `process.execPath` is the editor and not Node.
    const tally = spawnSync('node', ['src/cli.js', '--json', 'notes.txt'], { cwd: project, encoding: 'utf8' });
    assert.deepEqual(JSON.parse(tally.stdout), [{ file: 'notes.txt', lines: 2, words: 7, characters: 35 }]);

    await runCommand('muster.undoApply', { team: id });
    assert.deepEqual(fingerprint(project).files, before.files);
    await team.dissolve();
  },

  async 'gets a teammate its answer from a model of the editor'() {
    await callTool('team_create', {
      team_name: 'in-host',
      members: [{ name: 'echo', model: MODEL, prompt: 'Hello.' }],
    });
    while (!(await callTool('wait_agent')).noProgress);
    const { messages } = await callTool('read_inbox');
    assert.equal(messages.length, 1);
    assert.equal(messages[0].from, 'echo');
    assert.match(messages[0].content, /I am a script/);
  },
};

export const run = () => runTests(tests);
