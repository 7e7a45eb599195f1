// The check of an agent's version, on the real programs. One is made to look older by a script around it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pinnedManifest } from '../../scripts/agent-clis.mjs';
import { copilot, gemini, opencode } from '../support/agents/acp.mjs';
import { setUp as claudeCode } from '../support/agents/claude-code.mjs';
import { setUp as codex } from '../support/agents/codex.mjs';
import { setUp as pi } from '../support/agents/pi.mjs';
import { startAgentRig } from '../support/agents/rig.mjs';
import { builtInAgents, needsTerminal } from '../../src/hosts/built-in-agents';
import { scratchFolder } from '../support/rig.mjs';

const OLDEST = pinnedManifest('oldest').dependencies;

const AGENTS = {
  pi: { setUp: pi, name: '@earendil-works/pi-coding-agent', older: '1.2.0', option: '--exclude-tools' },
  'claude-code': { setUp: claudeCode, name: '@anthropic-ai/claude-code', older: '2.1.99', option: '--permission-mode' },
  codex: { setUp: codex, name: '@openai/codex', older: '0.99.0', option: '--sandbox' },
  gemini: { setUp: gemini.setUp, name: '@google/gemini-cli', older: '0.9.0', option: '--admin-policy' },
  copilot: { setUp: copilot.setUp, name: '@github/copilot', older: '1.0.9', option: '--deny-tool' },
  opencode: { setUp: opencode.setUp, name: 'opencode-ai', older: '1.2.0' },
};

/** The entry's program, which now says that it is `version`, and leaves the option `without` out of its help. */
function passingFor(version, { command, ...entry }, without) {
  const path = join(scratchFolder(), command);
  const lines = [
    '#!/bin/sh',
    `[ "$1" = --version ] && exec echo ${version}`,
    without ? `${command} "$@" 2>&1 | sed 's/${without}//g'` : `exec ${command} "$@"`,
  ];
  writeFileSync(path, lines.join('\n'), { mode: 0o755 });
  return { ...entry, command: path };
}

describe.each(Object.entries(AGENTS))('%s', (host, { setUp, name, older, option }) => {
  test('is taken from the oldest tested release on, with a warning below, and not if it cannot enforce permissions', async () => {
    const { agents } = await startAgentRig({ agents: { [host]: setUp } });
    const driver = (version, without) =>
      builtInAgents(() => ({ [host]: passingFor(version, agents[host], without) }), {}).get(host);
    const check = (version, without) => driver(version, without).check();

    const isSandboxed = async (version) => (await driver(version).takesSandbox?.()) ?? false;
    expect([await isSandboxed(older), await isSandboxed(OLDEST[name])]).toEqual([false, needsTerminal(host)]);
    expect(await check(OLDEST[name])).toEqual({ ready: true, version: OLDEST[name] });
    expect(await check(older)).toEqual({
      ready: true,
      version: older,
      warning: expect.stringContaining(`to ${OLDEST[name]} or later`),
    });
    expect(await (option ? check(older, option) : check('1.0.9'))).toEqual({
      ready: false,
      problem: expect.stringContaining(`permissions: it lacks ${option ?? 'the rules'}`),
    });
  });
});

test('members on an older release work, and the user is warned once', async () => {
  const rig = await startAgentRig({ agents: { pi: (given) => passingFor('1.2.0', pi(given)) } });
  const members = ['ann', 'bob'].map((name) => ({ name, host: 'pi', prompt: 'Go.' }));
  await rig.ok('team_create', { team_name: 'crew', members });
  await rig.rest();
  expect(rig.model.requests.map(({ member }) => member).sort()).toEqual(['ann', 'bob']);
  const toUser = [...rig.team.state.messages.values()].filter(({ to }) => to === 'user');
  expect(toUser.map(({ content }) => content)).toEqual([expect.stringMatching(/^pi 1\.2\.0 is older than any/)]);
  await rig.ok('team_shutdown');
});
