// Names each entry of the settings that is not valid, once, and opens the file that has it.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import type { Disposable } from '../../engine/emitter';
import type { Commands } from '../../presentation/command-ids';
import { OPEN_SETTINGS, problemSentence, problemsNotice } from '../../presentation/settings-problems';
import { offer } from './notifications';

export function registerSettingsProblems(muster: Muster): Disposable {
  let known: string[] = [];
  function announce(): void {
    const { problems } = muster.settings();
    const fresh = problems.filter((problem) => !known.includes(problemSentence(problem)));
    known = problems.map(problemSentence);
    for (const problem of fresh) muster.env.log.warn(problemSentence(problem));
    if (fresh.length > 0) offer('warning', problemsNotice(fresh), { buttons: [OPEN_SETTINGS], target: {} });
  }
  announce();
  return muster.settingsChanges.on(announce);
}

export const settingsCommands = (muster: Muster): Commands => ({
  async 'muster.openSettings'() {
    const { problems } = muster.settings();
    const problem = problems.find(({ pauses }) => pauses) ?? problems[0];
    if (!problem) return vscode.commands.executeCommand('workbench.action.openSettings', 'muster.');
    const file = problem.isInRepository ? 'openWorkspaceSettingsFile' : 'openSettingsJson';
    return vscode.commands.executeCommand(`workbench.action.${file}`, { revealSetting: { key: problem.name } });
  },
});
