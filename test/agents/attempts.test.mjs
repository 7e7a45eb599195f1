// A real agent CLI as one of several attempts.
import { expect, test } from 'vitest';
import { attemptViews } from '../../src/presentation/attempts';
import { setUp as pi } from '../support/agents/pi.mjs';
import { skipShortWaits, startAgentRig } from '../support/agents/rig.mjs';
import { git, initRepository } from '../support/repository.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { call } from '../support/script.mjs';

const COMMANDS = { first: ['echo fair > answer.txt'], second: ['echo good > answer.txt; touch bad', 'rm bad'] };

function script({ member, mail, allMail, results }) {
  const briefsIn = (all) => all.map(({ content }) => /^(task-\d+).*\(revision (\d+)\)/.exec(content)).filter(Boolean);
  const briefs = briefsIn(allMail);
  const [, task_id, revision] = briefs.at(-1);
  const commands = member === 'attempt-1' ? COMMANDS.first : COMMANDS.second;
  if (briefsIn(mail).length > 0) return call('bash', { command: commands[briefs.length - 1] });
  if (results.some(({ name }) => name.endsWith('team_task_update'))) return 'Handed in.';
  return call('team_task_update', { task_id, expected_revision: Number(revision), action: 'complete' });
}

test('two attempts on pi are checked and mended, and with no model for a judge one is merged all the same', async () => {
  const rig = await startAgentRig({
    root: initRepository(scratchFolder({ 'a.txt': 'a\n' })),
    agents: { pi },
    script,
    sleep: skipShortWaits,
    models: [],
    settings: { permissions: 'auto', projectCommands: { setup: '', check: 'test ! -e bad', copyFiles: [] } },
  });
  const attempts = ['first', 'second'].map((id) => ({ host: 'pi', model: `scripted/${id}` }));
  const { state } = await rig.goal('Add the answer', { attempts });
  await expect.poll(() => state.goals[0].report, { timeout: 120_000 }).toMatch(/not compared. No language model/);

  expect(attemptViews(state)).toMatchObject([
    { host: 'pi', model: 'scripted/first', verdict: { outcome: 'passed' } },
    { host: 'pi', model: 'scripted/second', verdict: { outcome: 'passed' } },
  ]);
  const chosen = attemptViews(state).find(({ status }) => status === 'chosen');
  expect(git(rig.root, 'show', `${state.result.tip}:answer.txt`)).toBe(['fair', 'good'][chosen.number - 1]);
  const { tools } = rig.model.requests.findLast(({ member }) => member === 'attempt-2');
  expect(tools.join()).toContain('team_task_update');
  expect(tools.join()).not.toMatch(/send_message|team_task_list/);
  expect(new Set(rig.model.requests.map(({ member }) => member))).toEqual(new Set(['attempt-1', 'attempt-2']));
});
