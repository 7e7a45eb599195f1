// Offers the tour, and plays its script as a model. It is an extension of its own, and no part of muster.vsix.
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { partsOf, readRequest } from '../../test/support/script.mjs';
import { GOAL } from '../plan.mjs';
import { tourScript } from '../script.mjs';
import { registerScriptedProvider } from './scripted-provider.mjs';

const MODEL = { vendor: 'scripted-tour', id: 'tour' };
const START = 'Start Scripted Tour';
const THINKING_MS = 700;
const WORD_MS = 45;

/** Plays the script's reply slowly enough for a newcomer to follow. */
async function play(read, report, signal) {
  for (const part of partsOf(tourScript(readRequest(read())))) {
    await sleep(part.kind === 'text' ? THINKING_MS : WORD_MS, undefined, { signal });
    if (part.kind === 'call') report(part);
    for (const text of part.text?.split(/(?<=\s)/) ?? []) {
      report({ kind: 'text', text });
      await sleep(WORD_MS, undefined, { signal });
    }
  }
}

async function startTour(context) {
  await context.workspaceState.update('started', true);
  await vscode.commands.executeCommand('muster.startTeam', { draft: GOAL, model: `${MODEL.vendor}/${MODEL.id}` });
}

async function offerTour() {
  const choice = await vscode.window.showInformationMessage(
    'See a team add a --json flag to this sample project. The model is scripted and needs no account. ' +
      'The edits and commands are real. Nothing runs until you press Enter on the goal.',
    START,
  );
  if (choice === START) await vscode.commands.executeCommand('musterTour.start');
}

export function activate(context) {
  const provider = registerScriptedProvider(MODEL.vendor, play);
  context.subscriptions.push(
    provider,
    vscode.commands.registerCommand('musterTour.start', () => startTour(context)),
  );
  void provider
    .offer([{ id: MODEL.id, name: 'Scripted Tour' }])
    .then(() => context.workspaceState.get('started') || offerTour());
}
