// Reviewing a team's change, and deciding what becomes of it.
import * as vscode from 'vscode';
import { refusalFor } from '../../engine/access';
import type { Team } from '../../engine/team';
import { ConflictingEdits } from '../../engine/integration/apply';
import { findTask } from '../../team/board';
import { isBusy, isFailure } from '../../team/merging/state';
import { terminalTitle } from '../../team/views';
import type { Desk } from '../desk';
import { offer } from '../notifications';
import { openChange } from '../review/change-files';
import { count } from '../texts/plain';
import { askText, confirm } from './asking';
import type { Commands, Target } from './ids';
import { RefusalWithRemedy } from './register';
import { say } from './showing';

async function confirmIfInDoubt({ state }: Team): Promise<void> {
  const { verdict } = state.finalCheck;
  const doubts = [
    isFailure(verdict) ? verdict?.summary : (isBusy(state) || state.openTasks.size > 0) && 'The team has not finished.',
    state.archived && 'The team is archived, so there is no Undo Apply.',
  ].filter(Boolean);
  if (doubts.length > 0) await confirm(`Apply the change of ${state.name} as it is?`, doubts.join(' '), 'Apply');
}

export function resultCommands(desk: Desk): Commands {
  async function apply(target: Target): Promise<{ files: number }> {
    const team = await desk.shown(target.team);
    const { integration, state, barrier } = team;
    if (barrier && barrier.kind !== 'archived') throw refusalFor(barrier);
    integration.review.unapplied();
    await confirmIfInDoubt(team);
    const files = await integration.review.apply().catch((error: unknown) => {
      if (!(error instanceof ConflictingEdits)) throw error;
      const resolve = { title: 'Have the Team Resolve It', command: 'muster.catchUp' } as const;
      const branch = { title: 'Create Branch', command: 'muster.createBranch' } as const;
      throw new RefusalWithRemedy(error, {
        buttons: barrier ? [branch] : [resolve, branch],
        target: { team: team.id },
      });
    });
    const buttons = barrier ? [] : [{ title: 'Undo Apply', command: 'muster.undoApply' } as const];
    offer('info', `Applied the change of ${state.name} to ${count(files, 'file')}.`, {
      buttons,
      target: { team: team.id },
    });
    return { files };
  }

  return {
    async 'muster.reviewChanges'(target) {
      const team = await desk.shown(target.team);
      await openChange(team, target.task === undefined ? undefined : findTask(team.state, target.task));
    },
    'muster.applyChanges': apply,
    async 'muster.undoApply'(target) {
      const files = await (await desk.writable(target.team)).integration.review.undoApply();
      say(`Took the change back out of ${count(files, 'file')}. You can apply it again.`);
    },
    async 'muster.catchUp'(target) {
      const team = await desk.writable(target.team);
      await team.integration.review.catchUp();
      say(`${team.state.name} now works from your latest files. What conflicts with them is a task on its board.`);
    },
    async 'muster.createBranch'(target) {
      const { review } = (await desk.shown(target.team)).integration;
      const prompt =
        'One commit for each task, on top of the files that the team started from. You stay on your own branch.';
      const name = (
        target.text ?? (await askText({ title: 'Create Branch', prompt, value: await review.suggestBranch() }))
      ).trim();
      await review.createBranch(name);
      say(`Created the branch ${name}.`);
      return { branch: name };
    },
    async 'muster.discardChanges'(target) {
      const { integration, state } = await desk.writable(target.team);
      const { files } = integration.review.unapplied();
      await confirm(
        `Discard the change of ${state.name}?`,
        `Its changes to ${count(files, 'file')} are dropped. Your own files stay as they are.`,
        'Discard',
      );
      await integration.review.discard();
    },
    async 'muster.openResultTerminal'(target) {
      const { integration, state } = await desk.writable(target.team);
      const progress = {
        location: vscode.ProgressLocation.Notification,
        title: 'Preparing a worktree with the result…',
      };
      const { root: cwd, env } = await vscode.window.withProgress(progress, () => integration.openResult());
      vscode.window.createTerminal({ name: terminalTitle(state, 'result'), cwd, env }).show();
    },
  };
}
