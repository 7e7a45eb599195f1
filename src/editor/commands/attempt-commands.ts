// Commands that replace the chosen attempt with another one.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { takeAttempt } from '../../app/user-actions/attempts';
import { undoApply } from '../../app/user-actions/result';
import type { Team } from '../../engine/team';
import { attemptCells } from '../../presentation/attempts';
import type { Commands } from '../../presentation/command-ids';
import { attemptsOf } from '../../team/attempts/state';
import { AttemptApplied, canBeTaken } from '../../team/attempts/take';
import { choose, confirm } from './dialogs';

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
  return {
    async 'muster.takeAttempt'(target) {
      const team = await muster.writable(target.team);
      const which = target.task ?? target.member ?? (await askAttempt(team));
      const afterUndo = async (error: unknown): Promise<string> => {
        if (!(error instanceof AttemptApplied && error.canBeUndone)) throw error;
        const detail =
          'Your files contain the attempt that you applied. Muster must undo that before you can take another attempt.';
        await confirm('Undo the last Apply, and take this attempt?', detail, 'Undo and Take');
        await undoApply(team);
        return takeAttempt(muster, team, which);
      };
      vscode.window.setStatusBarMessage(await takeAttempt(muster, team, which).catch(afterUndo), 5000);
    },
  };
}
