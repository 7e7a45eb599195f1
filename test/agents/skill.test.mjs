// A user's own agent finds the installed skill, and follows a goal with the command lines that it reads there.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, inject, test } from 'vitest';
import { copilot } from '../support/agents/acp.mjs';
import * as claude from '../support/agents/claude-code.mjs';
import * as codex from '../support/agents/codex.mjs';
import { calls, commandIn, startProject, write } from '../support/command.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { call } from '../support/script.mjs';

const PROMPT = 'Your name is outer. Have Muster add b.txt.';
const codexShell = (cmd) => call('exec_command', { cmd, login: false, yield_time_ms: 120_000 });

const AGENTS = {
  'Claude Code': {
    setUp: claude.setUp,
    args: ['-p', PROMPT, '--allowedTools', 'Skill', 'Bash(muster:*)'],
    load: () => call('Skill', { skill: 'muster' }),
    shell: (command) => call('Bash', { command }),
  },
  Codex: {
    setUp: codex.setUp,
    listed: '- muster:',
    args: ['exec', '--sandbox', 'danger-full-access', PROMPT],
    load: (home) => codexShell(`cat '${home}/.agents/skills/muster/SKILL.md'`),
    shell: codexShell,
  },
  'Copilot CLI': {
    setUp: copilot.setUp,
    args: ['-p', PROMPT, '--allow-tool', 'shell(muster:*)', '--allow-all-paths'],
    load: () => call('skill', { skill: 'muster' }),
    shell: (command) => call('bash', { command, description: 'Muster', initial_wait: 120 }),
  },
};

async function startProjectWithSkill() {
  const project = await startProject({
    command: commandIn(inject('agents').dist),
  });
  // Copilot CLI keeps OPENAI_API_KEY from its commands, so the team is on a local server that needs no key.
  const local = { api: 'openai', url: `${project.model.url}/v1`, models: { scripted: { contextTokens: 128_000 } } };
  project.setSettings({
    'muster.endpoints': { local },
    'muster.defaultModel': 'local/scripted',
    'muster.check': 'test -e a.txt',
  });
  expect((await project.json('skill')).lines.map(({ agents }) => agents)).toEqual([
    'Claude Code',
    'Codex and Copilot CLI',
  ]);
  return project;
}

test.each(Object.keys(AGENTS))('%s hands a goal to Muster by the skill, and nothing is applied', async (name) => {
  const { setUp, listed = 'Hands a coding goal to Muster', args, load, shell } = AGENTS[name];
  const project = await startProjectWithSkill();
  const { home, root, model } = project;
  const bin = scratchFolder({ goal: 'add b.txt' });
  writeFileSync(join(bin, 'muster'), `#!/bin/sh\nexec ${project.commandLine} "$@"\n`, { mode: 0o755 });

  const lead = calls(write('b.txt', 'bee\n'));
  model.script = (seen) => {
    if (seen.member === 'lead') return lead(seen);
    if (seen.step === 0) return load(home);
    const taught = [...JSON.stringify(seen.body).matchAll(/\| `(muster [^`]+)` \|/g)].map(([, line]) => line);
    const team = /"team":"(.*?)"/.exec(seen.allResults.map(({ output }) => output).join())?.[1];
    const line = [...new Set(taught)][seen.step - 1];
    return line ? shell(line.replace('<file>', `'${join(bin, 'goal')}'`).replace('<id>', team)) : 'Reported.';
  };
  const agent = setUp({ home, root, url: model.url });
  const PATH = [bin, ...inject('agents').path, project.env.PATH].join(delimiter);
  const running = promisify(execFile)(agent.command, args, { cwd: root, env: { ...project.env, ...agent.env, PATH } });
  running.child.stdin.end();
  expect((await running).stdout).toContain('Reported.');

  const asked = model.requests.filter(({ member }) => member === 'outer');
  expect(JSON.stringify(asked[0].body)).toContain(listed);
  expect(
    asked
      .at(-1)
      .allResults.slice(1)
      .map(({ output }) => output),
  ).toEqual([
    expect.stringContaining('"type":"started"'),
    expect.stringContaining('The check passed'),
    expect.stringMatching(/"status":"done","outcome":"passed".*"applied":false/),
    expect.stringContaining('+bee'),
  ]);
  expect(existsSync(join(root, 'b.txt'))).toBe(false);
});

test('a skill that the user has edited is replaced only on their word', async () => {
  const project = await startProjectWithSkill();
  const file = join(project.home, '.agents/skills/muster/SKILL.md');
  writeFileSync(file, 'mine');
  expect([(await project.run('skill')).stderr, readFileSync(file, 'utf8')]).toEqual([
    expect.stringContaining(file),
    'mine',
  ]);
  await project.run('skill', '--yes');
  expect(readFileSync(file, 'utf8')).toContain('name: muster');
});
