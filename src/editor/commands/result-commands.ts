// Reviewing a team's change, and deciding what becomes of it.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import {
  applyChange,
  catchUp,
  createBranch,
  discardChange,
  noteReviewed,
  previewApply,
  suggestBranch,
  undoApply,
  type ApplyPreview,
} from '../../app/user-actions/result';
import { unlessAborted } from '../../engine/bounded-waits';
import { ConflictingEdits } from '../../engine/integration/result/apply';
import { LaterChange } from '../../engine/integration/result/review';
import type { Team } from '../../engine/team';
import { appliedText } from '../../presentation/applied';
import type { Commands, Target } from '../../presentation/command-ids';
import { count, inWidget, visible } from '../../presentation/plain';
import { powerText, powerWarning } from '../../presentation/powerful-files';
import { paragraphs } from '../../team/model/text';
import { terminalTitle } from '../../team/model/views';
import { signalOf } from '../adapters/cancellation';
import { offer } from '../views/notifications';
import type { ChangeTabs } from '../views/review/change-tabs';
import { answered, askText, confirm, Dismissed, say } from './dialogs';
import { RefusalWithRemedy } from './register';

const REVIEW = { title: 'Review Changes', command: 'muster.reviewChanges' } as const;
const RESOLVE = { title: 'Have the Team Resolve It', command: 'muster.catchUp' } as const;
const BRANCH = { title: 'Create Branch', command: 'muster.createBranch' } as const;
const UNDO = { title: 'Undo Apply', command: 'muster.undoApply' } as const;

function withRemedy(error: unknown, { id, whyReadOnly }: Team): unknown {
  const target = { team: id };
  if (error instanceof LaterChange) return new RefusalWithRemedy(error, { buttons: [REVIEW], target });
  if (!(error instanceof ConflictingEdits)) return error;
  return new RefusalWithRemedy(error, { buttons: whyReadOnly ? [BRANCH] : [RESOLVE, BRANCH], target });
}

export function resultCommands(muster: Muster, tabs: ChangeTabs): Commands {
  async function review(team: Team, target: Target): Promise<void> {
    const { to, changes } = await tabs.open(team, target);
    const warning = powerWarning(changes);
    if (warning) offer('warning', `${warning.heading} ${warning.lines.join('; ')}.`, { buttons: [], target });
    if (target.task === undefined && team.state.result?.files) await noteReviewed(muster, team, to);
  }

  /** If the user cancels the wait, the check keeps running and its verdict is kept. */
  async function preview(team: Team, { change, files }: Target): Promise<ApplyPreview> {
    const previewing = previewApply(muster, team, change, files);
    if (!files) return previewing;
    const title = 'Checking the chosen files without the rest of the change…';
    return vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title, cancellable: true },
      (_, token) =>
        unlessAborted(previewing, signalOf(token)).catch((error: unknown) => {
          throw token.isCancellationRequested ? new Dismissed() : error;
        }),
    );
  }

  /** Returns the exact change that the user agreed to, because more work may be merged while the dialog is open. */
  async function agree(team: Team, target: Target): Promise<ApplyPreview> {
    const agreed = await preview(team, target);
    const { isLater, doubts, changes, verdict } = agreed;
    const power = powerText(changes);
    if (doubts.length === 0 && !power) return agreed;
    const answer = await vscode.window.showWarningMessage(
      inWidget(
        verdict
          ? `Apply ${count(changes.length, 'file')} of ${team.state.name} without the rest?`
          : `Apply the change of "${team.state.name}" as it is?`,
      ),
      { modal: true, detail: visible(paragraphs(doubts.join(' '), power)) },
      ...(isLater || power ? [REVIEW.title, 'Apply'] : ['Apply']),
    );
    if (answered(answer) === 'Apply') return agreed;
    await review(team, isLater ? {} : { files: target.files });
    throw new Dismissed();
  }

  async function apply(target: Target): Promise<{ files: number }> {
    const team = await muster.shown(target.team);
    const { state } = team;
    const { tip, verdict } = await agree(team, target);
    const files = await applyChange(muster, team, tip, target.files).catch((error: unknown) => {
      throw withRemedy(error, team);
    });
    const applied = appliedText(state, files, verdict);
    if (files > 0) offer('info', applied, { buttons: [UNDO], target: { team: team.id } });
    else say(applied);
    return { files };
  }

  return {
    'muster.reviewChanges': async (target) => review(await muster.shown(target.team), target),
    'muster.applyChanges': apply,
    async 'muster.undoApply'(target) {
      const files = await undoApply(await muster.shown(target.team));
      say(`Took the change back out of ${count(files, 'file')}. You can apply it again.`);
    },
    async 'muster.catchUp'(target) {
      const team = await muster.writable(target.team);
      await catchUp(team);
      say(`${team.state.name} now works from your latest files. Any conflict with them becomes a task on its board.`);
    },
    async 'muster.createBranch'(target) {
      const team = await muster.shown(target.team);
      const prompt =
        'The branch gets one commit for each task, on top of the files that the team started from. You stay on your own branch.';
      const name = (
        target.text ?? (await askText({ title: 'Create Branch', prompt, value: await suggestBranch(team) }))
      ).trim();
      await createBranch(team, name);
      say(`Created the branch ${name}.`);
      return { branch: name };
    },
    async 'muster.discardChanges'(target) {
      const team = await muster.writable(target.team);
      const { files } = team.integration.review.unapplied();
      await confirm(
        `Discard the change of "${team.state.name}"?`,
        `Its changes to ${count(files, 'file')} are dropped. Your own files stay as they are.`,
        'Discard',
      );
      await discardChange(muster, team);
    },
    async 'muster.openResultTerminal'(target) {
      const { integration, state } = await muster.writable(target.team);
      const progress = {
        location: vscode.ProgressLocation.Notification,
        title: 'Preparing a worktree with the result…',
      };
      const { root: cwd, env } = await vscode.window.withProgress(progress, () => integration.openResult());
      vscode.window.createTerminal({ name: terminalTitle(state, 'result'), cwd, env }).show();
    },
  };
}
