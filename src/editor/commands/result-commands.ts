// Reviewing a team's change, and deciding what becomes of it.
import * as vscode from 'vscode';
import { refusalFor } from '../../engine/storage/access';
import type { Team } from '../../engine/team';
import { ConflictingEdits } from '../../engine/integration/result/apply';
import { LaterChange } from '../../engine/integration/result/review';
import { findTask } from '../../team/tasks/board';
import { isSameChange } from '../../team/merging/result';
import { isBusy, isFailure } from '../../team/merging/state';
import { terminalTitle } from '../../team/model/views';
import type { Desk } from '../desk';
import { offer } from '../views/notifications';
import { openChange } from '../views/review/change-files';
import { lastReviewed, noteReviewed } from '../views/review/last-reviewed';
import { count, inWidget, visible } from '../../presentation/plain';
import { answered, askText, confirm, Dismissed } from './asking';
import type { Commands, Target } from '../../presentation/command-ids';
import { RefusalWithRemedy } from './register';
import { say } from './showing';

const REVIEW = { title: 'Review Changes', command: 'muster.reviewChanges' } as const;
const RESOLVE = { title: 'Have the Team Resolve It', command: 'muster.catchUp' } as const;
const BRANCH = { title: 'Create Branch', command: 'muster.createBranch' } as const;
const UNDO = { title: 'Undo Apply', command: 'muster.undoApply' } as const;

const placeOf = (branch: string): string => (branch === 'HEAD' ? 'a detached HEAD' : `the branch ${branch}`);

async function doubtsAbout({ state, integration }: Team): Promise<string[]> {
  const { verdict } = state.finalCheck;
  const isUnfinished = isBusy(state) || state.openTasks.size > 0;
  const switched = await integration.review.branchSwitch();
  return [
    ...(switched ? [`The team started from ${placeOf(switched.from)}, and you are on ${placeOf(switched.to)}.`] : []),
    ...(verdict && isFailure(verdict) ? [verdict.summary] : isUnfinished ? ['The team has not finished.'] : []),
  ];
}

function withRemedy(error: unknown, { id, whyReadOnly }: Team): unknown {
  const target = { team: id };
  if (error instanceof LaterChange) return new RefusalWithRemedy(error, { buttons: [REVIEW], target });
  if (!(error instanceof ConflictingEdits)) return error;
  return new RefusalWithRemedy(error, { buttons: whyReadOnly ? [BRANCH] : [RESOLVE, BRANCH], target });
}

export function resultCommands(desk: Desk): Commands {
  const memory = desk.context.workspaceState;

  async function review(team: Team, target: Target): Promise<void> {
    const task = target.task === undefined ? undefined : findTask(team.state, target.task);
    const { to } = await openChange(team, task);
    if (!task && team.state.result?.files) await noteReviewed(memory, team.id, to);
  }

  /** Gives the change that the user has agreed to. More may be merged while a dialog is open. */
  async function agree(team: Team, target: Target): Promise<string> {
    const result = team.integration.review.unapplied();
    const { tip, files } = result;
    const isLater = [target.change, lastReviewed(memory, team.id)].some((seen) => seen && !isSameChange(result, seen));
    const later = `The change is no longer the one that you saw. It now has ${count(files, 'file')}.`;
    const doubts = [...(isLater ? [later] : []), ...(await doubtsAbout(team))];
    if (doubts.length === 0) return tip;
    const answer = await vscode.window.showWarningMessage(
      inWidget(`Apply the change of ${team.state.name} as it is?`),
      { modal: true, detail: visible(doubts.join(' ')) },
      ...(isLater ? [REVIEW.title, 'Apply'] : ['Apply']),
    );
    if (answered(answer) === 'Apply') return tip;
    await review(team, {});
    throw new Dismissed();
  }

  async function apply(target: Target): Promise<{ files: number }> {
    const team = await desk.shown(target.team);
    const { integration, state, whyReadOnly } = team;
    if (whyReadOnly && whyReadOnly.kind !== 'archived') throw refusalFor(whyReadOnly);
    const files = await integration.review.apply(await agree(team, target)).catch((error: unknown) => {
      throw withRemedy(error, team);
    });
    await noteReviewed(memory, team.id, undefined);
    const applied = `Applied the change of ${state.name} to ${count(files, 'file')}.`;
    if (files > 0) offer('info', applied, { buttons: [UNDO], target: { team: team.id } });
    else say(`You have the change of ${state.name} already, so no file was written.`);
    return { files };
  }

  return {
    'muster.reviewChanges': async (target) => review(await desk.shown(target.team), target),
    'muster.applyChanges': apply,
    async 'muster.undoApply'(target) {
      const files = await (await desk.shown(target.team)).integration.review.undoApply();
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
      await noteReviewed(memory, state.id, undefined);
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
