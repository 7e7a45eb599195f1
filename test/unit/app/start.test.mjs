import { expect, test } from 'vitest';
import { answeredCommands } from '../../../src/app/memory';
import { startOffer, wishFrom } from '../../../src/app/start-offer';
import { raiseBudget } from '../../../src/app/user-actions/answers';
import { startTeam } from '../../../src/app/user-actions/start';
import { keyIn, serverIn } from '../../../src/editor/start/endpoint-answers';
import { NamedFiles } from '../../../src/editor/start/named-files';
import { modelInfo } from '../../support/engine.mjs';
import { initRepository } from '../../support/repository.mjs';
import { scratchFolder, startRig } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';

const TESTED = { Makefile: 'test:\n\ttrue\n' };

async function openForm({ files = TESTED, user = {}, repository = {}, ...options } = {}) {
  const sandboxes = { availability: async () => ({ available: false, reason: 'There is none.' }) };
  const rig = await startRig({
    root: initRepository(scratchFolder(files)),
    models: [modelInfo('test/first'), modelInfo('test/second')],
    surroundings: { sandboxes, settings: { get: (key) => ({ user: user[key], repository: repository[key] }) } },
    ...options,
  });
  const offer = await startOffer(rig.muster);
  const start = async (changed, text = 'the goal') =>
    startTeam(rig.muster, { ...wishFrom({ ...offer.usual, ...changed }, offer), text });
  return { rig, offer, start, answer: () => answeredCommands.get(rig.muster.memory) };
}

test("what the form shows is the answer to the first goal's question, once a team starts", async () => {
  const { rig, offer, start, answer } = await openForm();
  expect(offer).toMatchObject({
    usual: { check: 'make test', inSandbox: false },
    fixed: { inSandbox: 'There is none.' },
  });
  await expect(start({}, ' ')).rejects.toThrow('Say what the team should do');
  expect(answer()).toBeUndefined();

  const team = await start({ check: ' true ', copyFiles: '.env, {a,b}.local' });
  await rig.rest();
  expect(answer()).toEqual({ setup: '', check: 'true', copyFiles: ['.env', '{a,b}.local'] });
  expect(team.state.offeredCommands).toBeUndefined();
});

test.each([
  ['a suggestion that is cleared is answered', TESTED, { setup: '', check: '', copyFiles: [] }],
  ['a project that suggests nothing is asked later', { 'a.txt': 'a' }, undefined],
])('%s', async (_what, files, expected) => {
  const { start, answer } = await openForm({ files });
  await start({ check: '' });
  expect(answer()).toEqual(expected);
});

test("starting stores no setting's value, and agrees to none of the repository's", async () => {
  const { rig, offer, start, answer } = await openForm({ user: { check: 'true' }, repository: { setup: 'make it' } });
  expect(offer).toMatchObject({
    usual: { setup: '', check: 'true' },
    fixed: { check: 'Set by muster.check.' },
    repositorySettings: 'muster.setup: "make it"',
  });
  await start({ copyFiles: '.env' });
  await rig.until(({ pause }) => pause?.cause === 'settings');
  expect(answer()).toEqual({ setup: '', check: '', copyFiles: ['.env'] });
  expect(rig.requests).toEqual([]);
});

test('a budget holds for its team alone, above the setting too, and after a restart', async () => {
  const script = ({ step }) => call('list_files', { glob: `${step}` });
  const { rig, start } = await openForm({ files: { 'a.txt': 'a' }, user: { 'budget.requests': 1 }, script });
  const team = await start({ requests: '2', cost: '$1.50', tokens: '2m' });
  await rig.until(({ pause }) => pause?.cause === 'budget');
  expect(rig.requests).toHaveLength(2);
  await raiseBudget(team);
  await rig.until(({ pause }) => pause?.cause === 'budget');
  expect(rig.requests).toHaveLength(4);
  expect((await start({})).settings().budget).toEqual({ requests: 1 });
  const { teams } = await rig.restart();
  expect(teams.get(team.id).settings().budget).toEqual({ requests: 2, cost: 1.5, tokens: 2_000_000 });
});

test.each([{ requests: '0' }, { requests: '1.5' }, { tokens: '-3' }, { cost: '1,5' }])(
  '%j is no budget',
  async (typed) => {
    const { start } = await openForm();
    await expect(start(typed)).rejects.toThrow(`The budget for ${Object.keys(typed)} must be`);
  },
);

test("a template's members and all attempts follow the chosen lead, and not the setting", async () => {
  const { start } = await openForm({ files: { 'a.txt': 'a' }, user: { defaultModel: 'test/first' } });
  const modelsOf = ({ state }) => state.roster.map(({ profile }) => profile.model.replace('test/', ''));
  const leader = 'model:test/second';
  const staffed = modelsOf(await start({ leader, template: 'review' }));
  expect(staffed.length).toBeGreaterThan(2);
  expect(new Set(staffed)).toEqual(new Set(['second']));
  const attempts = await start({ leader, attempts: 3, otherLeaders: ['', 'model:test/first'] });
  expect(modelsOf(attempts)).toEqual(['second', 'second', 'second', 'first']);
});

test('# names only files of the folder that git does not ignore', async () => {
  const paths = ['src/cli.js', 'docs/a cli.md', 'client/a.js', '.env'];
  const root = scratchFolder({ ...Object.fromEntries(paths.map((path) => [path, ''])), '.gitignore': '.env' });
  const files = new NamedFiles(initRepository(root));
  expect(await files.fitting('CLI')).toEqual(paths.slice(0, 3));
  const goal = 'See (#src/cli.js:3), #"docs/a cli.md", #12, #.env, #../x and page#client/a.js.';
  expect(await files.namedIn(goal)).toEqual(paths.slice(0, 2));
});

test('a server keeps its name, and a new one takes no name that is in use', () => {
  const known = { ollama: { url: 'http://localhost:11434/v1' } };
  const nameOf = (provider, url, name = '') => serverIn({ provider, url, name }, known).name;
  expect([nameOf('', 'localhost:11434', 'x'), nameOf('ollama', 'localhost:1'), nameOf('', 'localhost:1')]).toEqual([
    'ollama',
    'ollama-2',
    'server',
  ]);
  expect(() => nameOf('', 'localhost:1', 'ollama')).toThrow('is the name of another endpoint');
  expect(() => nameOf('', 'ftp://a')).toThrow('Give an address such as');
  expect(keyIn(' "Bearer abc" ', {}).key).toBe('abc');
  expect(() => keyIn('$MUSTER_TEST_UNSET', {})).toThrow('started without MUSTER_TEST_UNSET');
});
