import { readFileSync } from 'node:fs';
import { calcPrice } from '@pydantic/genai-prices';
import { expect, test } from 'vitest';
import { checkSetup } from '../../../src/app/user-actions/doctor';
import { knownModel, PRICE_LIST } from '../../../src/models/prices';
import { costOf } from '../../../src/models/usage';
import { costNotice } from '../../../src/presentation/notices';
import { setupMarkdown } from '../../../src/presentation/setup-report';
import { countRequest } from '../../../src/team/budget';
import { inboxOf, leadOf } from '../../../src/team/model/state';
import { modelInfo } from '../../support/engine.mjs';
import { startRig } from '../../support/rig.mjs';
import { call, usage } from '../../support/script.mjs';

// Addresses are only looked up in the list. No test here sends a request to one.
const OPENAI = 'https://api.openai.com/v1';
const ANTHROPIC = 'https://api.anthropic.com/v1';

test('the date that is shown is that of the installed list', () => {
  const manifest = new URL(`../../../node_modules/${PRICE_LIST.name}/package.json`, import.meta.url);
  expect(JSON.parse(readFileSync(manifest, 'utf8')).version).toBe(PRICE_LIST.version);
});

test.for([
  ['gpt-5', OPENAI, 400_000, 1.25],
  ['gpt-5', undefined, 400_000, 1.25],
  ['gpt-5', 'https://mine.openai.azure.com/openai', 400_000, 1.25],
  ['claude-sonnet-4-5-20250929', ANTHROPIC, 200_000, 3],
  ['anthropic/claude-sonnet-4.5', 'https://openrouter.ai/api/v1', 1_000_000, 3],
  ['models/gemini-2.5-pro', 'https://generativelanguage.googleapis.com/v1beta', undefined, 1.25],
  ['gpt-5', 'https://proxy.example.com/v1', 400_000, undefined],
  ['gpt-5-mini', 'https://api.githubcopilot.com', 264_000, undefined],
  ['gpt-5', 'http://localhost:11434/v1', undefined, undefined],
  ['gpt-5', 'http://[::1]:8080/v1', undefined, undefined],
  ['deepseek-chat', 'http://192.168.1.9:8080/v1', undefined, undefined],
  ['unheard-of', OPENAI, undefined, undefined],
])('%s at %s has a context of %s and an input price of %s', async ([id, url, contextTokens, input]) => {
  const known = await knownModel(id, url);
  expect([known?.contextTokens, known?.price?.input]).toEqual([contextTokens, input]);
});

test.for([20_000, 200_000, 200_001])('a prompt of %i tokens costs what the package says', async (input) => {
  const { price } = await knownModel('claude-sonnet-4-5', ANTHROPIC);
  const theirs = { input_tokens: input, output_tokens: 900, cache_read_tokens: 9000, cache_write_tokens: 4000 };
  expect(costOf({ input, output: 900, cacheRead: 9000, cacheWrite: 4000 }, price)).toBeCloseTo(
    calcPrice(theirs, 'claude-sonnet-4-5').total_price,
    9,
  );
});

test("Check Setup shows each model's price with the list's date, and the user's own wins", async () => {
  const served = (url) => ({ api: 'openai', url, models: { 'gpt-5': { contextTokens: 9000 } } });
  const { muster } = await startRig({
    models: [modelInfo('copilot/gpt-5')],
    settings: {
      endpoints: { paid: served(OPENAI), own: served(OPENAI), local: served('http://localhost:8080/v1') },
      prices: { 'own/gpt-5': { input: 1, output: 2 } },
    },
  });
  const report = await checkSetup(muster);
  expect(Object.fromEntries(report.models.map(({ ref, price }) => [ref, price]))).toEqual({
    'copilot/gpt-5': 'no price',
    'paid/gpt-5': '$1.25 in, $10 out (list)',
    'own/gpt-5': '$1 in, $2 out (yours)',
    'local/gpt-5': 'no price',
  });
  expect(setupMarkdown(report)).toContain(PRICE_LIST.date);
});

const busy = () => [call('list_teammates'), usage(100_000, 0)];

test.for([
  [{}, 4],
  [{ 'test/scripted': { input: 2.5 } }, 2],
])('with the prices %j, a budget for cost pauses the team after %i requests', async ([prices, requests]) => {
  const rig = await startRig({ script: busy, settings: { budget: { cost: 0.5 }, prices } });
  const { price } = await knownModel('gpt-5', OPENAI);
  rig.muster.env.listPrice = () => price;
  const team = await rig.goal('Go.');
  expect(costNotice(team).includes(`list prices of ${PRICE_LIST.date}`)).toBe(requests === 4);
  await rig.until(({ pause }) => pause?.cause === 'budget');
  expect(rig.requests).toHaveLength(requests);
});

test.for([
  [{ cost: 5 }, 1],
  [{}, 0],
])('with the budget %j, a model with no price is warned of %i times in each goal', async ([budget, times]) => {
  const script = ({ results }) => (results.length > 0 ? 'Done.' : call('list_teammates'));
  const rig = await startRig({ script, settings: { budget } });
  const warning = 'The cost budget of $5.00 cannot be enforced: Muster knows no price for test/scripted.';
  for (const goals of [1, 2]) {
    expect(costNotice(await rig.goal('Go.')).includes(warning)).toBe(times > 0);
    await rig.rest();
    const warnings = inboxOf(rig.team.state, 'user').all.filter(({ content }) => content.startsWith(warning));
    expect(warnings).toHaveLength(times * goals);
  }
});

test('a budget for cost that is set in the middle of a goal is warned of too', async () => {
  function script({ step }) {
    rig.settings.budget.cost = 5;
    return step < 2 ? call('list_teammates') : 'Done.';
  }
  const rig = await startRig({ script, settings: { budget: {} } });
  const team = await rig.goal('Go.');
  await rig.rest();
  const notices = inboxOf(team.state, 'user').all.filter(({ from }) => from === 'muster');
  expect(notices).toMatchObject([{ content: expect.stringContaining('$5.00 cannot be enforced') }]);
});

test('turns that report no usage are warned of once under a budget for cost', async () => {
  const rig = await startRig({ settings: { budget: { cost: 5 }, prices: { 'test/scripted': { input: 1 } } } });
  const team = await rig.goal('Go.');
  await rig.rest();
  const countTurn = (change) => countRequest(change, leadOf(team.state), team.settings());
  await Promise.all([team.commit('lead', countTurn), team.commit('lead', countTurn)]);
  const notices = inboxOf(team.state, 'user').all.filter(({ from }) => from === 'muster');
  expect(notices).toMatchObject([{ content: expect.stringContaining('cannot be enforced for a turn of lead') }]);
});
