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
  const named = (values) => Object.fromEntries(Object.entries(values).map(([key, value]) => [`muster.${key}`, value]));
  const settings = readSettings({
    settings: {
      get: (key) => ({ user: user[key], repository: repository[key] }),
      contents: () => ({ user: named(user), repository: named(repository) }),
    },
    memory,
    worktreeFolder: '/worktrees',
  });
  return { ...settings, warnings: settings.problems.map(({ text }) => text) };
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
  expect(settings.problems).toMatchObject([
    { text: 'muster.maxTeammates must be a number, without quotes. It is ignored.', isInRepository: false },
    { text: 'muster.maxRunning must be at least 1. It is ignored.', isInRepository: true },
  ]);
});

describe('an entry that is not valid', () => {
  const price = { input: 1, output: 2 };
  const model = { contextTokens: 9000 };
  const served = (models, more) => ({ api: 'openai', url: 'http://localhost:1/v1', models, ...more });

  it.for([
    [
      'prices',
      { 'a/b': { ...price, currency: 'USD' }, 'a/c': price },
      { 'a/b': price, 'a/c': price },
      'muster.prices["a/b"].currency is not a field that Muster knows. It is ignored.',
    ],
    [
      'prices',
      { 'a/b': { inptu: 1, output: 2 }, 'a/c': price },
      { 'a/c': price },
      'muster.prices["a/b"].inptu is not a field that Muster knows. muster.prices["a/b"] is ignored.',
    ],
    [
      'prices',
      { 'a/b': { request: '0.04' }, 'a/c': price },
      { 'a/c': price },
      'muster.prices["a/b"].request must be a number, without quotes. muster.prices["a/b"] is ignored.',
    ],
    [
      'endpoints',
      { own: served({ a: { ...model, vision: true } }) },
      { own: served({ a: model }) },
      'muster.endpoints.own.models.a.vision is not a field that Muster knows. It is ignored.',
    ],
    [
      'endpoints',
      { own: served({ a: 'big', b: model }) },
      { own: served({ b: model }) },
      'muster.endpoints.own.models.a must be an object in curly brackets. It is ignored.',
    ],
    [
      'endpoints',
      { own: served({}, { url: 'localhost:1' }), other: served({}) },
      { other: served({}) },
      'muster.endpoints.own.url must be an address that begins with http:// or https://. muster.endpoints.own is ignored.',
    ],
    [
      'endpoints',
      { 'my own': served({}), other: served({}) },
      { other: served({}) },
      'muster.endpoints["my own"] has a name that must be letters, digits, ".", "-" or "_". It is ignored.',
    ],
    [
      'agents',
      { pi: { command: 'pi', args: ['--port', 80] } },
      { pi: { command: 'pi' } },
      'muster.agents.pi.args[1] must be text in quotes. muster.agents.pi.args is ignored.',
    ],
    [
      'hooks',
      { taskCreated: 'a', taskDone: 'b' },
      { taskCreated: 'a' },
      'muster.hooks.taskDone is not a field that Muster knows. It is ignored.',
    ],
    [
      'allowedCommands',
      ['ls', 'npm run *', 'pwd'],
      ['ls', 'pwd'],
      'Item 2 of muster.allowedCommands must be the first words of one command, with no wildcard and with special characters in quotes. It is ignored.',
    ],
    ['fallbackModels', ['a/b', ' '], ['a/b'], 'Item 2 of muster.fallbackModels cannot be empty. It is ignored.'],
  ])('of %s is named, and hides no other: %j', ([key, written, left, warning]) => {
    const settings = read({ user: { [key]: written } });
    expect([settings[key], settings.warnings, settings.invalidLimits]).toEqual([left, [warning], []]);
  });

  it('is named in every setting, whatever was written', () => {
    for (const [key, shape] of Object.entries(SETTINGS.shape)) {
      for (const value of [null, true, -1, '', 'x', [], [null], [[1]], {}, { a: null }, { a: { b: [{}] } }]) {
        const { warnings } = read({ user: { [key]: value } });
        expect(warnings.join().includes(`muster.${key}`), `${key}: ${JSON.stringify(value)}`).toBe(
          !shape.safeParse(value).success,
        );
      }
    }
  });

  it("is left out of what a repository's setting asks agreement to", () => {
    const { unanswered } = read({ repository: { hooks: { taskCreated: 'a', memberIdle: 5 } } });
    expect(unanswered).toEqual([{ key: 'hooks', value: { taskCreated: 'a' } }]);
  });

  it.for([
    ['budget.cost', '0.02', 'budget.cost'],
    ['budget.requests', 0, 'budget.requests'],
    ['budget.costs', 5, 'budget.cost'],
    ['budget', 5, 'budget'],
    ['permissions', 'Ask', 'permissions'],
    ['permission', 'ask', 'permissions'],
    ['tools.disabled', 'run_command', 'tools.disabled'],
  ])('in %s, as %j, stops teams', ([key, value, meant]) => {
    for (const place of ['user', 'repository'])
      expect(read({ [place]: { [key]: value } }).invalidLimits).toEqual([
        { key: meant, text: expect.stringContaining(`muster.${key}`) },
      ]);
  });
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
