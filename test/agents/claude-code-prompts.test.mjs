// How the user's words and other mail enter a Claude Code that loads code from plugins.
import { expect, test } from 'vitest';
import { setUp } from '../support/agents/claude-code.mjs';
import { startAgentRig } from '../support/agents/rig.mjs';
import { call } from '../support/script.mjs';

test("gets a goal as the user's prompt and other mail as a notification, and shows the text of both", async () => {
  const script = (seen) => new Promise((reply) => Object.assign(seen, { reply }));
  const rig = await startAgentRig({ agents: { 'claude-code': setUp }, script, settings: { permissions: 'auto' } });
  const next = async () =>
    Object.assign(await rig.model.request(({ reply, isTaken }) => reply && !isTaken), { isTaken: true });
  const answer = (request, reply) => (request.reply(reply), next());
  const team = await rig.goal('/api needs a "health" route', { host: 'claude-code' });
  const title = async () => (await rig.tmux.titles())[0];
  const screen = async () => rig.tmux.screen(await title());
  const promptsIn = ({ messages }) => messages.filter(({ role }) => role === 'user').map(({ text }) => text);
  let request = await next();
  expect(request.tools).toContain('spawn_teammate');
  expect(promptsIn(request).join()).toContain('/api needs a "health" route');
  expect(JSON.stringify(request.body.messages)).not.toContain('NOT USER INPUT');
  await expect.poll(screen).toMatch(/❯\s\u200b?\/api needs a "health" route/);
  request.reply('Added.');
  await team.until(() => team.state.goals[0].report === 'Added.');

  // Another member's mail that waits with the next goal is no part of that prompt, and neither is a half-typed line.
  await rig.tmux.type(await title(), 'half a line');
  await rig.ok('spawn_teammate', { name: 'bob', host: 'model' });
  await team.commit('user', ({ emit }) => emit({ type: 'team-paused', pause: { cause: 'user' } }));
  await rig.ok('send_message', { recipient: 'lead', content: 'It fails \x1b[2Jhere.' }, { as: 'bob' });
  await rig.goal('Now test it.');
  await team.commit('user', ({ emit }) => emit({ type: 'team-resumed' }));
  request = await next();
  expect(request.body.messages).toContainEqual({ role: 'user', content: 'Now test it.' });
  while (request.mail.length === 0) request = await answer(request, call('list_teammates'));
  expect(request.mail).toMatchObject([{ from: 'bob' }]);
  await expect.poll(screen).toMatch(/Mail from bob:\s+It fails +\[2Jhere\.[^]*❯\shalf a line/);

  // Claude Code's hook is given a prompt that the model has scheduled just as one that the user has typed.
  request = await answer(request, call('CronCreate', { cron: '* * * * *', prompt: 'Do more.', recurring: false }));
  request.reply('Tested.');
  await team.until(() => team.state.goals[1].report === 'Tested.');
  await expect.poll(() => promptsIn(rig.model.requests.at(-1)).join(), { timeout: 120_000 }).toContain('Do more.');
  (await next()).reply('Did more.');
  await team.until(() => team.state.members.get('lead').lastTurn.result === 'Did more.');
  expect(team.state.goals).toHaveLength(2);
  expect(team.state.messages.filter(({ from }) => from === 'user')).toHaveLength(2);

  // A new session keeps the plugin, and a paste of many lines is the user's word too.
  await rig.tmux.type(await title(), 'C-u');
  const enter = async (shown) => {
    await expect.poll(screen).toContain(shown);
    await rig.tmux.type(await title(), 'Enter');
  };
  await rig.tmux.type(await title(), '/clear');
  await enter('/clear');
  await expect.poll(screen).not.toContain('Did more.');
  const pasted = Array.from({ length: 40 }, (_, index) => `Line ${index} of the goal.`).join('\n');
  await rig.tmux.run('set-buffer', pasted);
  await rig.tmux.run(
    'paste-buffer',
    '-p',
    '-r',
    '-t',
    await rig.tmux.run('list-panes', '-a', '-F', '#{pane_id}').then((ids) => ids.trim().split('\n').at(-1)),
  );
  await enter('Pasted text');
  (await next()).reply('Read it.');
  await team.until(() => team.state.goals[2]?.report === 'Read it.');
  expect(team.state.goals[2].text).toContain(pasted);
  await rig.goal('One more.');
  const { content } = (await next()).body.messages.findLast(({ role }) => role === 'user');
  // The last message of a request comes in parts, for the cache's mark.
  expect([content].flat().map((part) => part.text ?? part)).toEqual(['One more.']);
});
