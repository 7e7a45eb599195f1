// Handing a team to a process that outlasts the window, and the settings that a team brings from another process.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { continueInBackground, moveToPortableModel } from '../../app/background';
import {
  changesInBackground,
  checkCanGoToBackground,
  EditorModelsInUse,
  portableModels,
} from '../../app/background-checks';
import { useOwnSettings } from '../../app/user-actions/teams';
import type { Team } from '../../engine/team';
import type { Commands } from '../../presentation/command-ids';
import { inWidget } from '../../presentation/plain';
import { settingsText } from '../../presentation/questions/pauses';
import { Refusal } from '../../team/model/refusal';
import { choose, confirm, say } from './dialogs';
import { RefusalWithRemedy } from './register';

export function backgroundCommands(muster: Muster): Commands {
  async function offerAnotherModel(team: Team, refusal: EditorModelsInUse): Promise<void> {
    const choices = (await portableModels(muster)).map(({ name, ref }) => ({
      label: name,
      description: ref,
      value: ref,
    }));
    if (choices.length === 0) {
      const buttons = [{ title: 'Add Model Endpoint', command: 'muster.addEndpoint' as const }];
      throw new RefusalWithRemedy(refusal, { buttons, target: {} });
    }
    await confirm('Move to another model?', `${refusal.message} Each member keeps its history.`, 'Choose Model…');
    await moveToPortableModel(muster, team, refusal.members, await choose('Model for the Background', choices, ''));
  }

  /** Gives false if the user has given up waiting. */
  function handOver(team: Team, now: boolean): Thenable<boolean> {
    const title = inWidget(`Moving ${team.state.name} to the background`);
    const location = vscode.ProgressLocation.Notification;
    return vscode.window.withProgress({ title, location, cancellable: !now }, async (progress, token) => {
      const waiting = new AbortController();
      token.onCancellationRequested(() => waiting.abort());
      const onWait = (what: string): void => progress.report({ message: inWidget(`waiting for ${what}`) });
      try {
        await continueInBackground(muster, team, { now, onWait, signal: waiting.signal });
        return true;
      } catch (error) {
        if (waiting.signal.aborted && error instanceof Refusal && error.code === 'CANCELLED') return false;
        throw error;
      }
    });
  }

  return {
    async 'muster.continueInBackground'(target) {
      const team = await muster.writable(target.team);
      const { name } = team.state;
      await checkCanGoToBackground(muster, team).catch((error: unknown) => {
        if (error instanceof EditorModelsInUse) return offerAnotherModel(team, error);
        throw error;
      });
      const changes = await changesInBackground(muster, team);
      if (changes.length > 0) await confirm(`Continue ${name} in the background?`, changes.join(' '), 'Continue');
      if (!(await handOver(team, false))) {
        const detail = 'Muster will interrupt any running requests and commands, and tell their members.';
        await confirm(`Move ${name} without waiting?`, detail, 'Move Now');
        await handOver(team, true);
      }
      // A notification with no buttons shows only its first line, so what the user is waiting for comes first.
      say('You can close this window. The team goes on in the background, and Take Over brings it back.');
    },
    async 'muster.useMySettings'(target) {
      const team = await muster.writable(target.team);
      const { tightened = [] } = team.settings();
      if (tightened.length === 0)
        throw new Refusal('NOT_FOUND', `${team.state.name} has the permissions and budgets of your settings already.`);
      const detail = `It was started with these settings, which are stricter than yours:\n${settingsText(tightened)}`;
      await confirm(`Give ${team.state.name} your own permissions and budgets?`, detail, 'Use My Settings');
      say(await useOwnSettings(muster, team));
    },
  };
}
