// The fold takes outcomes from events. Where format 1 has none, it reads them as that release did.
import { expect, test } from 'vitest';
import { applyEvent } from '../../../src/team/fold';
import { hasEditingTools } from '../../../src/team/members/write-access';
import { emptyTeam } from '../../../src/team/model/state';

/** The member ann, after she has been added with `profile` and has made each of the calls in a reply of its own. */
function annAfter(profile, calls = []) {
  const state = emptyTeam('crew');
  const events = [
    { type: 'member-added', profile: { name: 'ann', host: 'model', ...profile } },
    { type: 'turn-started', member: 'ann' },
    ...calls.map((call, id) => ({ type: 'replied', member: 'ann', text: '', calls: [{ id, input: {}, ...call }] })),
  ];
  for (const event of events) applyEvent(state, event, { at: 1, by: 'ann' });
  return state.members.get('ann');
}

test.for([
  ...['read_file', 'list_files', 'search_files'].map((name) => [{ name }, 2]),
  ...['write_file', 'edit_file', 'move_file', 'delete_file'].map((name) => [{ name }, 2]),
  ...['get_diagnostics', 'run_command', 'wait_agent', 'novel'].map((name) => [{ name }, 1]),
  [{ name: 'read_file', kind: 'other' }, 1],
  [{ name: 'novel', kind: 'repeatable' }, 2],
])('the call %j, made twice, counts as %i in a row', ([call, times]) => {
  expect(annAfter({}, [call, call]).echo.times).toBe(times);
});

test.for([
  [{ name: 'wait_agent' }, 'waiting'],
  [{ name: 'wait_agent', kind: 'other' }, 'working'],
  [{ name: 'novel', kind: 'wait' }, 'waiting'],
])('the time in the call %j is spent %s', ([call, phase]) => {
  expect(annAfter({}, [call]).spans.at(-1).phase).toBe(phase);
});

test("in format 1 a call named step is an agent's own, and no model session's", () => {
  const kindOn = (host) => annAfter({ host }, [{ name: 'step' }]).openCalls[0].kind;
  expect([kindOn('codex'), kindOn('model')]).toEqual(['step', 'other']);
});

test.for([
  [{}, true],
  [{ allowed: ['read_file', 'run_command'] }, false],
  [{ allowed: ['Move-File'] }, true],
  [{ denied: ['*_file'] }, false],
  [{ denied: ['write_file'] }, true],
  [{ allowed: ['novel'], edits: true }, true],
  [{ allowed: ['write_file'], edits: false }, false],
])('a role stored with %j has tools that edit: %s', ([lists, edits]) => {
  const roleFile = { file: 'it.md', instructions: '', notApplied: [], ...lists };
  expect(hasEditingTools(annAfter({ roleFile }).profile)).toBe(edits);
});
