// The wordings are those of Claude Code, Codex, pi and Gemini CLI, in that order.
import { expect, test } from 'vitest';
import { resetTimeIn } from '../../../src/hosts/agent/limit-reset';

const at = (local) => local && new Date(local).getTime();

test.for([
  ["You've hit your limit · resets 3pm (Europe/Berlin)", '2026-12-30T15:01'],
  ["You've hit your limit · resets 12:30am (Europe/Berlin)", '2026-12-31T00:31'],
  ["You've hit your limit · resets 2pm (Europe/Berlin)", '2026-12-30T14:03'],
  ["You've hit your weekly limit · resets Dec 31, 5pm (Europe/Berlin)", '2026-12-31T17:01'],
  ["You've hit your weekly limit · resets Jan 3, 2027 at 9am (Europe/Berlin)", '2027-01-03T09:01'],
  ["You've hit your usage limit. Try again at 3:45 PM.", '2026-12-30T15:46'],
  ["You've hit your usage limit. Upgrade or try again at Jan 2nd, 2027 12:05 PM.", '2027-01-02T12:06'],
  ['You have hit your ChatGPT usage limit (plus plan). Try again in ~95 min.', '2026-12-30T15:37'],
  ['Quota exceeded.\nSuggested retry after 2s.', '2026-12-30T14:03'],
  ["You've hit your usage limit. Try again later.", undefined],
  ['Try again at Jan 2nd, 2026 1:05 PM.', undefined],
  ['Try again at Jan 2nd, 2028 1:05 PM.', undefined],
])('after %j the team resumes at %s', ([words, time]) => {
  expect(resetTimeIn(words, at('2026-12-30T14:02'))).toBe(at(time));
});
