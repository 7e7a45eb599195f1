import { describe, expect, test } from 'vitest';
import { release } from '../../../src/team/members/loops';
import { call } from '../../support/script.mjs';
import { openStage, openTeam } from '../../support/stage.mjs';

const held = (stage) => stage.needs().filter(({ kind }) => kind === 'held');
const untilHeld = (stage) =>
  stage.until(({ working }) => working.size > 0 && [...working].every(({ hold }) => hold !== undefined));
const letGo = (stage, name) => stage.team.commit('user', (change) => release(change, change.state.members.get(name)));

describe('members that answer each other', () => {
  /** Each passes mail on to the next, after the calls that `work` gives. */
  async function ring(names, work = () => []) {
    const script = ({ member, mail, step }) => {
      const recipient = names[(names.indexOf(member) + 1) % names.length];
      return mail.length > 0 && step < 40
        ? [...work(member, step), call('send_message', { recipient, content: `Thanks, ${step}.` })]
        : '';
    };
    const stage = await openTeam(names, { script, settings: { resume: 'always' } });
    await stage.send('lead', names[0], 'Begin.');
    return stage;
  }
  const exchanged = (stage) => stage.team.state.messages.filter(({ content }) => content.startsWith('Thanks')).length;

  test.for([[['ann', 'bob']], [['ann', 'bob', 'cy']]])(
    '%j are held after five exchanges, through a restart, until the user lets them go on',
    async ([names]) => {
      const first = await ring(names, () => [call('list_teammates')]);
      await untilHeld(first);
      const stage = await first.restart();
      const [{ member, reason }] = held(stage);
      expect([exchanged(stage), reason]).toEqual([10, expect.stringContaining('keep answering each other')]);
      expect([stage.member(member).status, stage.requests]).toEqual(['waiting', []]);

      await letGo(stage, member);
      await untilHeld(stage);
      expect(exchanged(stage)).toBe(20);
    },
  );

  test('are not held while one of them gets something done', async () => {
    const work = (member, step) => (member === 'ann' ? [call('write_file', { path: `f${step}`, content: '' })] : []);
    const stage = await ring(['ann', 'bob'], work);
    await stage.rest();
    expect(exchanged(stage)).toBeGreaterThan(30);
  });

  test('a plan that the lead rejects again and again is such an exchange', async () => {
    function script({ member, mail, step }) {
      if (member === 'lead' && step === 0)
        return call('spawn_teammate', { name: 'ann', prompt: 'go', plan_mode_required: true });
      if (mail.length === 0 || step > 40) return '';
      return member === 'ann'
        ? call('submit_plan', { plan: 'This.' })
        : call('evaluate_plan', { agent_name: 'ann', action: 'reject' });
    }
    const stage = await openStage({ script, settings: { planApprover: 'lead' } });
    await stage.goal('the goal');
    await stage.until(({ working }) => [...working].every(({ hold }) => hold !== undefined));
    expect(held(stage)).toMatchObject([{ reason: expect.stringContaining('keep answering each other') }]);
    expect(stage.team.state.approvalCount).toBe(5);
  });

  test('a lead that waits for a held member hears noProgress', async () => {
    const stage = await ring(['ann', 'bob']);
    await untilHeld(stage);
    await stage.ok('wait_agent');
    expect((await stage.ok('wait_agent')).noProgress).toBe(true);
  });
});

describe('a call that keeps failing', () => {
  test.for([call('read_file', { path: 'nowhere' }), call('run_command', { command: 'date +%N; false' })])(
    '$name: the member is told once, then held with its task, and the words of the user set it going',
    async (failing) => {
      const script = ({ allMail }) => (allMail.at(-1).from === 'user' ? 'Understood.' : [call('list_agents'), failing]);
      const stage = await openTeam(['ann'], { script, settings: { permissions: 'auto' } });
      await stage.add({ owner: 'ann' });
      await untilHeld(stage);
      expect(stage.requests.map(({ results }) => /will be paused/.test(results[1]?.output))).toEqual([
        false,
        false,
        false,
        true,
        false,
      ]);
      expect(held(stage)).toEqual([{ kind: 'held', member: 'ann', reason: expect.stringContaining(failing.name) }]);
      expect(stage.member('ann').task).toBe('task-1');

      await stage.send('user', 'ann', 'It is in src.');
      await stage.until(({ members }) => members.get('ann').lastTurn);
      expect(held(stage)).toEqual([]);
    },
  );

  test('is no loop while the member changes something in between', async () => {
    const tryAgain = (step) => [
      call('write_file', { path: 'f', content: `${step}` }),
      call('run_command', { command: 'false' }),
    ];
    const script = ({ step }) => (step < 8 ? tryAgain(step) : 'Done.');
    const stage = await openTeam([{ name: 'ann', prompt: 'go' }], { script, settings: { permissions: 'auto' } });
    await stage.rest();
    expect(stage.requests).toHaveLength(9);
  });
});

describe('a call that works, and is made again and again', () => {
  const options = { files: { f: 'one' }, settings: { permissions: 'auto' } };

  test.for([call('read_file', { path: 'f' }), call('write_file', { path: 'g', content: 'two' })])(
    '$name: the member is told once, then held, and can be let go',
    async (same) => {
      const script = ({ step }) => (step < 7 ? same : 'Done.');
      const stage = await openTeam([{ name: 'ann', prompt: 'go' }], { ...options, script });
      await untilHeld(stage);
      expect(stage.requests).toHaveLength(5);
      expect(stage.requests.filter(({ results }) => /in a row/.test(results[0]?.output))).toMatchObject([{ step: 3 }]);
      expect(held(stage)).toMatchObject([{ reason: expect.stringContaining(`one call: ${same.name}`) }]);
      await letGo(stage, 'ann');
      await stage.rest();
      expect(stage.requests).toHaveLength(8);
    },
  );

  test('is no loop if it can bring something new', async () => {
    const script = ({ step }) => (step < 7 ? call('run_command', { command: 'date' }) : 'Done.');
    const stage = await openTeam([{ name: 'ann', prompt: 'go' }], { ...options, script });
    await stage.rest();
    expect(stage.requests).toHaveLength(8);
  });
});
