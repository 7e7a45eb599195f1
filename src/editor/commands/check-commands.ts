// Deciding how work is checked, and overruling a check.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { answerCheckProblem, overruleCheck, useSharedFolder } from '../../app/user-actions/answers';
import { chooseCommands } from '../../app/user-actions/lasting-answers';
import {
  acceptOffer,
  allowBlocked,
  answerOffer,
  runOutsideSandbox,
  sandboxedProblem,
  useSandbox,
} from '../../app/user-actions/sandbox-answers';
import { NO_COMMANDS, suggestCommands } from '../../engine/integration/checks/project-commands';
import { openRepository } from '../../git/repository';
import type { Commands, Target } from '../../presentation/command-ids';
import { inWidget, visible } from '../../presentation/plain';
import { allowingText, blockedKey, goingOnText } from '../../presentation/questions/check-problems';
import { IN_A_SANDBOX, isSandboxOffered, offerEffect } from '../../presentation/questions/project-commands';
import { commandsText } from '../../presentation/results';
import type { ProjectCommands } from '../../team/merging/events';
import { problemText, remarksText } from '../../team/merging/remarks';
import { namesNothing, requireProblem } from '../../team/merging/trial';
import { Refusal } from '../../team/model/refusal';
import { paragraphs } from '../../team/model/text';
import { findTask } from '../../team/tasks/board';
import type { Documents } from '../views/documents';
import { answered, askText, confirm, confirmUnlessPressed } from './dialogs';

const SETTINGS = ['setup', 'check', 'copyFiles', 'checkTimeout'].map((key) => `muster.${key}`);

function isInSettings(key: string): boolean {
  const { globalValue, workspaceValue, workspaceFolderValue } = vscode.workspace.getConfiguration().inspect(key) ?? {};
  return (workspaceFolderValue ?? workspaceValue ?? globalValue) !== undefined;
}

async function askForCommands(current: ProjectCommands): Promise<ProjectCommands> {
  const ask = async (title: string, prompt: string, value: string): Promise<string> =>
    (await askText({ title, prompt: `${prompt} Leave it empty for none.`, value })).trim();
  const setup = await ask('Setup', 'The command that prepares each worktree.', current.setup);
  const check = await ask('Check', 'The command that must pass before work is merged.', current.check);
  const copied = await ask(
    'Files to Copy',
    'Ignored files and folders that each worktree needs, such as .env or .venv, separated by commas.',
    current.copyFiles.join(', '),
  );
  // A comma between braces belongs to a glob.
  const copyFiles = copied.split(/,(?![^{]*\})/).map((path) => path.trim());
  return { setup, check, copyFiles: copyFiles.filter(Boolean) };
}

async function pickFrom(
  { setup, check, copyFiles }: ProjectCommands,
  offersSandbox: boolean,
): Promise<[commands: ProjectCommands, inSandbox?: boolean]> {
  const item = (text: string, description: string) => ({ label: inWidget(text), description, picked: true, text });
  const [setupItem, checkItem] = [
    item(setup, 'prepares each worktree'),
    item(check, 'must pass before work is merged'),
  ];
  const fileItems = copyFiles.map((path) => item(path, 'is copied into each worktree'));
  const sandboxItem = item(offersSandbox ? 'A sandbox' : '', "runs the team's commands without asking");
  const items = [sandboxItem, setupItem, checkItem, ...fileItems].filter(({ text }) => text);
  if (items.length === 0) {
    throw new Refusal(
      'NOT_FOUND',
      "Muster found no setup or check command in the project's files. Set muster.setup and muster.check yourself.",
    );
  }
  const placeHolder = 'For other commands, set muster.setup and muster.check.';
  const picked = answered(
    await vscode.window.showQuickPick(items, {
      title: 'Choose Setup and Check',
      placeHolder,
      canPickMany: true,
      ignoreFocusOut: true,
    }),
  );
  const commands = {
    setup: picked.includes(setupItem) ? setup : NO_COMMANDS.setup,
    check: picked.includes(checkItem) ? check : NO_COMMANDS.check,
    copyFiles: fileItems.filter((one) => picked.includes(one)).map(({ text }) => text),
  };
  return [commands, offersSandbox ? picked.includes(sandboxItem) : undefined];
}

export function checkCommands(muster: Muster, documents: Documents): Commands {
  const overrule =
    (action: 'retry' | 'accept') =>
    async (target: Target): Promise<void> => {
      const team = await muster.writable(target.team);
      if (action === 'accept') {
        const detail = 'The work counts as done, although its check or hook has failed.';
        await confirmUnlessPressed(
          target,
          `Accept ${target.task ?? 'the whole change'} anyway?`,
          detail,
          'Accept Anyway',
        );
      }
      await overruleCheck(team, action, target.task);
    };

  async function accept(target: Target, wantsSandbox: boolean): Promise<void> {
    const team = await muster.writable(target.team);
    const { offeredCommands } = team.state;
    if (!offeredCommands)
      throw new Refusal(
        'NOT_FOUND',
        'That question has already been answered. To change the answer, run "Muster: Choose Setup and Check".',
      );
    const inSandbox = isSandboxOffered(team) ? wantsSandbox : undefined;
    const detail = paragraphs(commandsText(offeredCommands), offerEffect(team, inSandbox === true));
    await confirmUnlessPressed(target, 'Use these?', visible(detail), 'Use These');
    await acceptOffer(muster, offeredCommands, inSandbox);
  }

  return {
    'muster.acceptRecipe': (target) => accept(target, true),
    'muster.declineSandbox': (target) => accept(target, false),
    async 'muster.chooseRecipe'() {
      await muster.open();
      const suggested = await suggestCommands(await openRepository(muster.env.workspace.root));
      const offersSandbox = muster.settings().offersSandbox && (await muster.env.sandboxes.availability()).available;
      const answer = namesNothing(suggested) ? acceptOffer : answerOffer;
      await answer(muster, ...(await pickFrom(suggested, offersSandbox === true)));
    },
    async 'muster.useSandbox'(target) {
      await muster.open();
      await confirmUnlessPressed(target, 'Use the sandbox in this workspace?', IN_A_SANDBOX, 'Use the Sandbox');
      await useSandbox(muster);
    },
    async 'muster.allowBlocked'(target) {
      const team = await muster.writable(target.team);
      const problem = sandboxedProblem(team);
      // Ask again unless the button showed exactly this problem in full. A row shows only a part of it, and a button in
      // Chat may be left over from an earlier problem.
      const pressed = target.isShownWhole && target.text === blockedKey(problem) ? target : {};
      await confirmUnlessPressed(pressed, 'Allow what the sandbox blocked?', allowingText(problem), 'Allow and Retry');
      await allowBlocked(muster, team, problem);
    },
    async 'muster.runOutsideSandbox'(target) {
      const team = await muster.writable(target.team);
      const problem = sandboxedProblem(team);
      const detail = `It will run the team's code with your rights. This applies in this workspace until you choose "Muster: Use the Sandbox".`;
      await confirm(`Run the ${problem.step} outside the sandbox?`, detail, 'Run Outside');
      await runOutsideSandbox(muster, team, problem);
    },
    async 'muster.changeCommands'() {
      await muster.open();
      // A setting takes precedence over an answer, so commands that come from settings are changed there.
      if (['muster.setup', 'muster.check', 'muster.copyFiles'].some(isInSettings)) {
        await vscode.commands.executeCommand('workbench.action.openSettings', `@id:${SETTINGS.join(',')}`);
      } else {
        await chooseCommands(muster, await askForCommands(muster.env.settings().projectCommands ?? NO_COMMANDS));
      }
    },
    async 'muster.showCheckProblem'(target) {
      const { id, state } = await muster.shown(target.team);
      const problem = requireProblem(state);
      const text = paragraphs(`${problemText(problem)}: ${problem.command}`, problem.output);
      await documents.showText(`${id}/Setup and check.log`, visible(text));
    },
    async 'muster.retryTrial'(target) {
      await answerCheckProblem(await muster.team(target.team), 'retry');
    },
    async 'muster.goOnUnchecked'(target) {
      const team = await muster.writable(target.team);
      const problem = requireProblem(team.state);
      await confirmUnlessPressed(target, `${problemText(problem)}. Go on?`, goingOnText(problem), 'Go On');
      await answerCheckProblem(team, 'go-on');
    },
    'muster.retryCheck': overrule('retry'),
    'muster.acceptAnyway': overrule('accept'),
    async 'muster.showCheckOutput'(target) {
      const { id, state } = await muster.shown(target.team);
      const { verdict } = target.task === undefined ? state.finalCheck : findTask(state, target.task);
      if (!verdict) throw new Refusal('NOT_FOUND', 'No check has run on that yet.');
      await documents.showText(
        `${id}/${target.task ?? 'Final check'}.log`,
        visible(paragraphs(verdict.summary, remarksText(verdict), verdict.output)),
      );
    },
    'muster.useSharedFolder': async (target) => useSharedFolder(await muster.team(target.team)),
  };
}
