import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { answeredCommands, storedConsents, transientMemory } from '../../../src/app/memory';
import { readSettings, SETTINGS, USERS_ONLY } from '../../../src/app/settings';

const manifest = JSON.parse(readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'));
const declared = [manifest.contributes.configuration]
  .flat()
  .flatMap(({ properties }) => Object.entries(properties))
  .map(([name, setting]) => ({ key: name.replace('muster.', ''), ...setting }));

function read({ user = {}, repository = {}, memory = transientMemory() }) {
  const warnings = [];
  const settings = readSettings({
    settings: { get: (key) => ({ user: user[key], repository: repository[key] }) },
    memory,
    log: { warn: (text) => warnings.push(text) },
    worktreeFolder: '/worktrees',
  });
  return { ...settings, warnings };
}

async function answering(key, value, isUsed) {
  const memory = transientMemory();
  const settings = { [key]: { value: JSON.stringify(value), isUsed } };
  await storedConsents.set(memory, { commands: [], paths: [], tools: [], settings });
  return memory;
}

describe('the manifest', () => {
  it('declares each setting with the same default', () => {
    expect(Object.fromEntries(declared.map((setting) => [setting.key, setting.default]))).toEqual(SETTINGS.parse({}));
  });

  it('keeps the same settings from repositories', () => {
    const ofTheMachine = declared.filter(({ scope }) => scope === 'machine').map(({ key }) => key);
    expect(ofTheMachine.sort()).toEqual([...USERS_ONLY].sort());
  });

  it('offers only values that are valid', () => {
    const offered = declared.flatMap(({ key, enum: values = [] }) => values.map((value) => ({ key, value })));
    expect(offered).not.toEqual([]);
    expect(offered.filter(({ key, value }) => !SETTINGS.shape[key].safeParse(value).success)).toEqual([]);
  });
});

describe("a repository's setting", () => {
  it("applies at once if it is no wider than the user's", () => {
    expect(read({ repository: { permissions: 'ask' } })).toMatchObject({ permissions: 'ask', unanswered: [] });
  });

  it('waits for an answer if it is wider', () => {
    expect(read({ repository: { permissions: 'auto' } })).toMatchObject({
      permissions: 'edit',
      unanswered: [{ key: 'permissions', value: 'auto' }],
    });
  });

  it.each([
    [true, 'auto'],
    [false, 'edit'],
  ])('follows the answer %s', async (isUsed, permissions) => {
    const memory = await answering('permissions', 'auto', isUsed);
    expect(read({ repository: { permissions: 'auto' }, memory })).toMatchObject({ permissions, unanswered: [] });
  });

  it('waits again once its value has changed', async () => {
    const settings = read({ repository: { check: 'make all' }, memory: await answering('check', 'make', true) });
    expect(settings).toMatchObject({ projectCommands: undefined, unanswered: [{ key: 'check', value: 'make all' }] });
  });

  it("is merged with the user's if both are objects", async () => {
    const repository = { hooks: { taskCreated: 'theirs' } };
    const memory = await answering('hooks', repository.hooks, true);
    const { hooks } = read({ user: { hooks: { taskCreated: 'mine', memberIdle: 'idle' } }, repository, memory });
    expect(hooks).toEqual({ taskCreated: 'theirs', memberIdle: 'idle' });
  });

  it('never names an agent or the place of worktrees', () => {
    const settings = read({ repository: { agents: { pi: { command: 'other' } }, worktreeFolder: '/other' } });
    expect([settings.agents, settings.worktreeFolder, settings.unanswered]).toEqual([{}, '/worktrees', []]);
  });
});

it("replaces a value that is not valid by the user's own, or else by the default", () => {
  const settings = read({ user: { maxRunning: 2, maxTeammates: 'many' }, repository: { maxRunning: 0 } });
  expect(settings).toMatchObject({ maxRunning: 2, maxTeammates: 16 });
  expect(settings.warnings).toEqual([expect.stringContaining('maxRunning'), expect.stringContaining('maxTeammates')]);
});

it('takes from the answered commands those that are not set', async () => {
  const memory = transientMemory();
  await answeredCommands.set(memory, { setup: 'npm ci', check: 'npm test', copyFiles: ['.env'] });
  expect(read({ user: { check: '' }, memory }).projectCommands).toEqual({
    setup: 'npm ci',
    check: '',
    copyFiles: ['.env'],
  });
});
