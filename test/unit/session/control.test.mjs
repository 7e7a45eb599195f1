import { describe, expect, test, vi } from 'vitest';
import { defineTool } from '../../../src/tools/tool';
import { call } from '../../support/script.mjs';
import { annCalls, contents, openTeam } from '../../support/stage.mjs';

const auto = { settings: { permissions: 'auto' } };
const commandStarted = (stage) => stage.until(({ roster }) => roster[1].openCalls[0]?.started);

describe('interrupt_agent', () => {
  test('ends a turn whose stream never ends; mail and task stay, and a late reply is dropped', async () => {
    const stage = await openTeam();
    await stage.add({ owner: 'ann' });
    const hung = await stage.asked('ann');
    await stage.send('bob', 'ann', 'kept', { delivery: 'quiet' });
    expect(await stage.ok('interrupt_agent', { target: 'ann' })).toEqual({ previousStatus: 'working' });
    expect(stage.member('ann')).toMatchObject({ status: 'idle', task: 'task-1' });
    expect(await stage.ok('interrupt_agent', { target: 'ann' })).toEqual({ previousStatus: 'idle' });

    hung.reply('LATE');
    await stage.send('lead', 'ann', 'go on');
    const { mail, step } = await stage.asked('ann');
    expect([contents(mail).slice(1), step]).toEqual([['kept', 'go on'], 0]);
  });

  test('a member that has not made its first request stays interrupted, and keeps its mail', async () => {
    const stage = await openTeam([{ name: 'ann', prompt: 'go' }, 'bob'], { settings: { maxRunning: 1 } });
    const request = await stage.asked('ann');
    await stage.send('lead', 'bob', 'first');
    await stage.shows('bob', 'a free slot');
    expect(await stage.ok('interrupt_agent', { target: 'bob' })).toEqual({ previousStatus: 'waiting' });
    await stage.answer(request, 'Done.');
    expect(stage.member('bob')).toMatchObject({ status: 'idle', unread: 1 });
    await stage.send('lead', 'bob', 'second');
    expect(contents((await stage.asked('bob')).mail)).toEqual(['first', 'second']);
  });

  test('wakeup mail that came during the turn starts the next one', async () => {
    const stage = await openTeam([{ name: 'ann', prompt: 'go' }]);
    await stage.asked('ann');
    await stage.send('lead', 'ann', 'do this instead');
    await stage.ok('interrupt_agent', { target: 'ann' });
    expect(contents((await stage.asked('ann')).mail)).toEqual(['go', 'do this instead']);
  });

  test('every open call gets a result, and a tool that never returns does not hold up the next turn', async () => {
    const stage = await openTeam([{ name: 'ann', prompt: 'go' }]);
    const run = () => new Promise(() => {});
    stage.toolbox.add(defineTool({ name: 'hang', description: 'Hangs.', audience: 'session', input: {}, run }));
    await stage.say('ann', [call('hang'), call('team_task_create', { subject: 'never' })]);
    await stage.shows('ann', 'hang');
    await stage.ok('interrupt_agent', { target: 'ann' });
    await stage.send('lead', 'ann', 'go on');
    const { results } = await stage.asked('ann');
    expect(results.map(({ output }) => output.split(':')[0])).toEqual(['CANCELLED', 'CANCELLED']);
    expect(stage.team.state.tasks.size).toBe(0);
  });

  test('a teammate may not interrupt another', async () => {
    await (await openTeam()).refuses('NOT_ALLOWED', 'interrupt_agent', { target: 'bob' }, { as: 'ann' });
  });
});

describe('stopping', () => {
  test('a member whose stream never ends stops with no time passing, and stopping it again is no error', async () => {
    const stage = await openTeam([{ name: 'ann', prompt: 'go' }]);
    await stage.asked('ann');
    expect((await stage.stop('ann')).member).toMatchObject({ name: 'ann', status: 'stopped' });
    expect((await stage.stop('ann')).member.status).toBe('stopped');
    await stage.refuses('NOT_ALLOWED', 'send_message', { recipient: 'lead', content: 'x' }, { as: 'ann' });
  });

  test('team_shutdown stops members whose streams never end', async () => {
    const stage = await openTeam([{ name: 'ann', prompt: 'go' }]);
    await stage.asked('ann');
    await stage.ok('team_shutdown');
    expect(stage.member('ann').status).toBe('stopped');
  });

  test('a command that has begun may finish, and nothing starts after it', async () => {
    const command = 'until [ -e go ]; do sleep 0.05; done; echo finished';
    const stage = await annCalls(
      [call('run_command', { command }), call('team_task_create', { subject: 'never' })],
      auto,
    );
    await commandStarted(stage);
    const stopped = stage.stop('ann');
    await stage.until(({ roster }) => roster[1].life === 'leaving');
    await stage.send('lead', 'bob', 'release it');
    await stage.say('bob', call('write_file', { path: 'go', content: '' }));
    await stopped;
    expect(stage.team.state.roster[1].transcript.at(-2).output).toContain('finished');
    expect(stage.team.state.tasks.size).toBe(0);
  });

  test('a long command shows as activity and keeps its claim; a stop forces it after 10 s and leaves no process', async () => {
    const command = 'sleep 600 & echo $! > pid; wait';
    const stage = await openTeam(['ann'], auto);
    await stage.add({ owner: 'ann' });
    await stage.say('ann', call('run_command', { command }));
    const pid = await vi.waitFor(() => Number(/^\d+\n/.exec(stage.read('pid'))[0]), 20_000);
    expect(stage.member('ann')).toMatchObject({
      status: 'working',
      activity: `run_command ${command}`,
      task: 'task-1',
    });

    const stopped = stage.stop('ann');
    await stage.elapse(10_000);
    expect((await stopped).member.status).toBe('stopped');
    expect(stage.task('task-1')).toMatchObject({ status: 'pending', owner: 'anyone' });
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), 20_000);
  });

  test('a stop that a restart cut short is finished', async () => {
    const first = await annCalls(call('run_command', { command: 'sleep 600' }), auto);
    await commandStarted(first);
    const stopping = first.callTool('process_shutdown_approved', { agent_name: 'ann' });
    await first.until(({ roster }) => roster[1].life === 'leaving');
    expect((await first.restart()).member('ann').status).toBe('stopped');
    await stopping;
  });
});

describe('pausing', () => {
  test('a paused team accepts calls and starts no turn until it is resumed', async () => {
    const stage = await openTeam();
    await stage.pause();
    await stage.send('lead', 'ann', 'go');
    await stage.add({ owner: 'bob' });
    expect([stage.team.state.working.size, stage.task('task-1').status]).toEqual([0, 'pending']);
    await stage.resume();
    await Promise.all(['ann', 'bob'].map(stage.asked));
  });

  test('a reply in flight is kept, and its calls wait', async () => {
    const stage = await openTeam([{ name: 'ann', prompt: 'go' }]);
    const request = await stage.asked('ann');
    await stage.pause();
    await stage.answer(request, call('team_task_create', { subject: 'later' }));
    await stage.shows('ann', 'resume');
    expect([stage.member('ann').status, stage.team.state.tasks.size]).toEqual(['waiting', 0]);
    await stage.resume();
    expect((await stage.asked('ann')).results[0].value.task.id).toBe('task-1');
  });

  test.for([
    ['ask', true, { cause: 'restart' }],
    ['always', true, undefined],
    ['ask', false, undefined],
  ])(
    'after a restart with muster.resume %s and unfinished work %s, the pause is %j',
    async ([resume, isBusy, pause]) => {
      const first = await openTeam([{ name: 'ann', prompt: 'go' }], { settings: { resume } });
      const request = await first.asked('ann');
      if (!isBusy) await first.answer(request, 'Done.');
      const stage = await first.restart();
      expect(stage.team.state.pause).toEqual(pause);
      if (!isBusy) return;
      if (pause) expect(stage.member('ann')).toMatchObject({ status: 'waiting', activity: 'resume' });
      await stage.resume();
      expect((await stage.asked('ann')).messages).toEqual(request.messages);
    },
  );
});
