import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { call } from '../../support/script.mjs';
import { contents, openGoal, openStage } from '../../support/stage.mjs';

const CUT = { kind: 'cut' };

async function leadHasGoal(options) {
  const stage = await openStage(options);
  await stage.goal('the goal');
  return stage;
}

const reportOf = (stage) => stage.team.state.goals[0].report;

async function staySilent(stage, name) {
  for (const ms of [1000, 3000]) {
    (await stage.asked(name)).reply(' \n');
    await stage.elapse(ms);
  }
  (await stage.asked(name)).reply([]);
}

describe('a reply that is cut at its length limit', () => {
  test('is continued, also after a restart, and the report is the whole text', async () => {
    const first = await leadHasGoal({ settings: { resume: 'always' } });
    await first.say('lead', ['Looking.', call('list_agents')]);
    await first.say('lead', ['I changed the par', CUT]);
    expect(reportOf(first)).toBeUndefined();
    const stage = await first.restart();
    const { mail, messages } = await stage.say('lead', 'ser.');
    expect(messages.at(-2)).toMatchObject({ role: 'assistant', text: 'I changed the par' });
    expect(contents(mail)).toEqual([expect.stringContaining('cut off at its length limit')]);
    expect(reportOf(stage)).toBe('I changed the parser.');
  });

  test.for([
    ['in the middle of its input', 'write_file', '{"path":"b.txt","content":"ha'],
    ['before its input', 'team_shutdown', {}],
  ])('inside a call, %s, runs the calls before that one and not that one', async ([, name, input]) => {
    const stage = await leadHasGoal();
    await stage.say('lead', [call('write_file', { path: 'a.txt', content: 'whole' }), call(name, input), CUT]);
    const { mail, results } = await stage.asked('lead');
    expect(results[1].output).toContain('INVALID_ARGUMENT');
    expect(contents(mail)).toEqual([expect.stringContaining(`inside a call of ${name}, which was not run`)]);
    expect([stage.read('a.txt'), existsSync(`${stage.root}/b.txt`)]).toEqual(['whole', false]);
    expect(stage.team.state.archived).toBe(false);
  });

  test('pauses the team at the fifth in a row, and goes on after Resume', async () => {
    const stage = await leadHasGoal();
    for (let cuts = 0; cuts < 5; cuts++) await stage.say('lead', CUT);
    expect([stage.team.state.pause.detail, reportOf(stage)]).toEqual([
      expect.stringContaining('length limit'),
      undefined,
    ]);
    await stage.resume();
    await stage.say('lead', 'Done.');
    expect(reportOf(stage)).toBe('Done.');
  });
});

describe('an empty reply', () => {
  test("of the lead's, after its calls, is followed by a request for the report", async () => {
    const stage = await leadHasGoal();
    await stage.say('lead', ['I will write it.', call('write_file', { path: 'a.txt', content: 'a' })]);
    (await stage.asked('lead')).reply([]);
    await stage.elapse(1000);
    const { mail } = await stage.say('lead', 'I wrote a.txt.');
    expect([contents(mail), reportOf(stage)]).toEqual([[expect.stringContaining('was empty')], 'I wrote a.txt.']);
  });

  test('that comes three times pauses the team, with the goal open and each request counted', async () => {
    const stage = await leadHasGoal();
    await staySilent(stage, 'lead');
    await stage.until(({ pause }) => pause);
    expect(stage.team.state.pause).toMatchObject({ model: 'test/scripted', detail: expect.stringContaining('empty') });
    expect([reportOf(stage), stage.team.state.budget.used.requests]).toEqual([undefined, 3]);
  });

  test("ends the lead's turn while others work, unless the user has written", async () => {
    const stage = await openGoal(['ann']);
    await stage.answer(stage.planning, call('team_task_create', { subject: 'work', owner: 'ann' }));
    await stage.say('lead', []);
    expect(stage.member('lead').status).toBe('idle');
    await stage.goal('How far are you?');
    (await stage.asked('lead')).reply([]);
    await stage.shows('lead', 'a retry after an empty reply');
  });

  test("fails a subagent's job, unless the subagent has just reported", async () => {
    const stage = await openStage();
    await stage.ok('subagent', { description: 'dig', prompt: 'dig' });
    await staySilent(stage, 'lead.1');
    await stage.ok('subagent', { description: 'dig', prompt: 'dig' });
    await stage.say('lead.2', call('report', { output: 'Found it.' }));
    await stage.say('lead.2', []);
    await stage.rest();
    expect([...stage.team.state.jobs.values()]).toMatchObject([
      { status: 'failed', output: expect.stringContaining('empty replies') },
      { status: 'completed' },
    ]);
  });
});
