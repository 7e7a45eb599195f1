// The messages are those of chatMLFetcher.ts in microsoft/vscode-copilot-chat.
import { expect, test } from 'vitest';
import { statusIn } from '../../../src/models/copilot';
import { kindOfFailure } from '../../../src/models/failures';
import { costNotice } from '../../../src/presentation/notices';
import { goalNotification } from '../../../src/presentation/notifications';
import { modelInfo } from '../../support/engine.mjs';
import { openStage } from '../../support/stage.mjs';

test.for([
  ['Server error: 500', 'unreachable', 500],
  ['Server error. Stream terminated', 'unreachable', undefined],
  ['Stream closed prematurely', 'unreachable', undefined],
  ['Response contained no choices.', 'unreachable', undefined],
  ['canceled by server', 'unreachable', undefined],
  ['Request Failed: 408 Request Timeout', 'unreachable', 408],
  ['Request Failed: service_unavailable WebSocket server error', 'unreachable', undefined],
  ['Request Failed: 400 {"error":{"message":"Bad Request"}}', 'other', 400],
  ['Response got filtered.', 'other', undefined],
])('"%s" is %s, with the status %s', ([message, kind, status]) => {
  expect([kindOfFailure(message), statusIn(message)]).toEqual([kind, status]);
});

test.for([
  ['copilot/gpt-5', true],
  ['openai/gpt-5', false],
])('a goal on %s begins with a word on premium requests: %s', async ([ref, isSaid]) => {
  const stage = await openStage({ models: [modelInfo(ref)] });
  const { text, buttons } = goalNotification(await stage.goal('go'), []);
  expect([text.includes('premium request'), buttons.length > 0]).toEqual([isSaid, isSaid]);
});

test("that word is also said if only a teammate is on Copilot's model", async () => {
  const stage = await openStage({ models: [modelInfo('openai/gpt-5'), modelInfo('copilot/gpt-5')] });
  const team = await stage.goal('go');
  await stage.ok('spawn_teammate', { name: 'ann', model: 'copilot/gpt-5' });
  expect(costNotice(team)).toMatch(/^The lead runs on openai.*premium request/);
});
