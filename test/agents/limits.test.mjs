// Which errors pause the team, beyond the plain 429 that each host's own test meets.
import { expect, test } from 'vitest';
import { tellsOfLimit } from '../../src/hosts/agent/provider-limits';
import { advance } from '../../src/hosts/claude-code/turn';
import { limitOf } from '../../src/hosts/codex/steps';

test.for([
  ['429 status code (no body)', true],
  ['{"code":429,"message":"Later"}', true],
  ['{"type":"rate_limit_error"}', true],
  ['You exceeded your current quota', true],
  ['RESOURCE_EXHAUSTED', true],
  ['Your credit balance is too low', true],
  ['You have hit your usage limit', true],
  ['prompt is too long: 200,429 tokens > 200,000 maximum', false],
  ['500 Internal error (request a1-429-b2)', false],
  ['EDQUOT: disk quota exceeded', false],
  ['401 The key has expired.', false],
])('"%s" tells of a limit: %s', ([error, isLimit]) => {
  expect(tellsOfLimit(error)).toBe(isLimit);
});

test("an error's kind outranks its words", () => {
  const claude = (cause, text) => advance({ phase: 'ready' }, { kind: 'failed', cause, text }).phase === 'limited';
  expect([claude('billing_error', ''), claude('unknown', 'No quota'), claude('invalid_request', 'No quota')]).toEqual([
    true,
    true,
    false,
  ]);
  const codex = (codexErrorInfo, message) => limitOf({ error: { codexErrorInfo, message } }) !== undefined;
  expect([
    codex('projectSpendLimitExceeded', 'No'),
    codex('other', 'No quota'),
    codex('contextWindowExceeded', 'No quota'),
    codex({ httpConnectionFailed: { httpStatusCode: 500 } }, 'No quota'),
  ]).toEqual([true, true, false, false]);
});
