import { expect, test } from 'vitest';
import { Steps } from '../../../src/presentation/view-models/transcript';
import { memberOf } from '../../../src/team/model/state';
import { contents, openTeam } from '../../support/stage.mjs';

/** Ann's first reply stops halfway, after a call. Her later requests go to the puppet. */
async function annInMidReply() {
  const stage = await openTeam(['ann']);
  const { models } = stage.team.env;
  const { open } = models;
  let reach;
  const halfway = new Promise((resolve) => (reach = resolve));
  async function* stream() {
    models.open = open;
    yield { kind: 'text', text: 'I will use ' };
    yield { kind: 'text', text: 'a regex' };
    yield { kind: 'call', name: 'team_task_create', input: { subject: 'never' } };
    reach();
    await new Promise(() => {});
  }
  models.open = async (ref) => ({ ...(await open(ref)), stream });
  await stage.send('lead', 'ann', 'Parse it.');
  await halfway;
  return stage;
}

const repliesOf = ({ team }) =>
  new Steps(memberOf(team.state, 'ann'))
    .latest()
    .slice(2)
    .map(({ title, text }) => title ?? text);

test('a view that opens in mid-reply gets the reply from its start', async () => {
  const { team } = await annInMidReply();
  expect(team.activities.streamedBy(memberOf(team.state, 'ann'))).toBe('I will use a regex');
});

test('an interrupted reply stays in the transcript and before the model, ahead of the correction', async () => {
  const stage = await annInMidReply();
  await stage.send('user', 'ann', 'Not that.');
  await stage.ok('interrupt_agent', { target: 'ann' });
  const { messages, mail } = await stage.asked('ann');
  expect(messages.slice(-3, -1)).toMatchObject([
    { role: 'assistant', text: 'I will use a regex', calls: [] },
    { role: 'user', text: expect.stringContaining('interrupted') },
  ]);
  expect([contents(mail), stage.team.state.tasks.size]).toEqual([['Not that.'], 0]);
  expect(repliesOf(await stage.restart())).toEqual(['I will use a regex', 'Interrupted', 'Not that.']);
});

test('a reply that a closing window cuts off is not kept, since it is asked for again', async () => {
  expect(repliesOf(await (await annInMidReply()).restart())).toEqual([]);
});
