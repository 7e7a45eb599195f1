// Starting several attempts at a goal, and taking another than the chosen one.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { parseAttempts, takeAttempt } from '../../app/user-actions/attempts';
import { undoApply } from '../../app/user-actions/result';
import { giveGoal } from '../../app/user-actions/teams';
import { checkCanAttempt, type AttemptWish } from '../../engine/attempts';
import { usableHosts } from '../../engine/profiles/resolve-profile';
import type { Team } from '../../engine/team';
import { attemptCells } from '../../presentation/attempts';
import type { Commands } from '../../presentation/command-ids';
import { attemptsOf, MAX_ATTEMPTS, MIN_ATTEMPTS } from '../../team/attempts/state';
import { AttemptApplied, canBeTaken } from '../../team/attempts/take';
import { MODEL_HOST } from '../../team/model/names';
import { announceGoal } from '../views/notifications';
import { askAgentChoice } from './agent-questions';
import { askText, choose, confirm, type Choice } from './dialogs';

const TITLE = 'Start Several Attempts';
const COUNTS = Array.from({ length: MAX_ATTEMPTS - MIN_ATTEMPTS + 1 }, (_, index) => MIN_ATTEMPTS + index);

/** Every model, and every agent that is installed. */
async function placesToRun({ env }: Muster): Promise<Choice<AttemptWish>[]> {
  const [models, hosts] = await Promise.all([env.models.list(), usableHosts(env)]);
  const agents = hosts.filter(([host]) => host !== MODEL_HOST);
  return [
    ...models.map(({ name, ref }) => ({ label: name, description: ref, value: { model: ref } })),
    ...agents.map(([host, { title }]) => ({ label: title, description: host, value: { host } })),
  ];
}

async function askAttempts(muster: Muster): Promise<number | AttemptWish[]> {
  const counts = COUNTS.map((value) => ({
    label: `${value} attempts`,
    description: `about ${value} times the cost of one`,
    value,
  }));
  const count = await choose(TITLE, counts, '');
  const places = await placesToRun(muster);
  if (places.length < 2)
    return places.length === 0 ? count : Array.from({ length: count }, () => places[0]?.value ?? {});
  const wishes: AttemptWish[] = [];
  while (wishes.length < count) {
    const [previous] = wishes.slice(-1);
    const same = previous ? [{ label: `The same as attempt ${wishes.length}`, value: previous }] : [];
    const wish = await choose(`Where should attempt ${wishes.length + 1} of ${count} run?`, [...same, ...places], '');
    wishes.push(wish === previous ? wish : { ...wish, ...(await askAgentChoice(muster, wish.host)) });
  }
  return wishes;
}

function askAttempt({ state }: Team): Promise<string> {
  const choices = attemptsOf(state)
    .filter((attempt) => canBeTaken(state, attempt))
    .map((attempt) => {
      const [label = '', ...more] = attemptCells(state, attempt);
      return { label, description: more.join(' · '), value: attempt.task.id };
    });
  return choose('Take Attempt', choices, `${state.name} has no other attempt that can be taken now.`);
}

export function attemptCommands(muster: Muster): Commands {
  /** A goal that was refused, which the next try starts with. */
  let draft: string | undefined;

  return {
    async 'muster.startAttempts'(target) {
      const teams = await muster.open();
      checkCanAttempt(muster.env);
      const attempts =
        target.attempts === undefined ? await askAttempts(muster) : parseAttempts(muster, String(target.attempts));
      const text =
        target.text ?? (await askText({ title: TITLE, prompt: 'What should each attempt do?', value: draft }));
      draft = text;
      const team = await giveGoal(muster, { text, attempts, host: target.host, chosenModel: target.model });
      draft = undefined;
      if (team !== teams.selected) teams.select(team);
      announceGoal(team);
      await vscode.commands.executeCommand('muster.showTeam');
      return { team: team.id };
    },
    async 'muster.takeAttempt'(target) {
      const team = await muster.writable(target.team);
      const which = target.task ?? target.member ?? (await askAttempt(team));
      const afterUndo = async (error: unknown): Promise<string> => {
        if (!(error instanceof AttemptApplied && error.canBeUndone)) throw error;
        const detail =
          'Your files hold the attempt that you applied. It has to be taken out before another can come in.';
        await confirm('Undo the last Apply, and take this attempt?', detail, 'Undo and Take');
        await undoApply(team);
        return takeAttempt(muster, team, which);
      };
      vscode.window.setStatusBarMessage(await takeAttempt(muster, team, which).catch(afterUndo), 5000);
    },
  };
}
