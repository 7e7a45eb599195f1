// Deciding how work is checked, and overruling a check.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { answerCheckProblem, overruleCheck, useSharedFolder } from '../../app/user-actions/answers';
import { chooseCommands } from '../../app/user-actions/lasting-answers';
import { NO_COMMANDS, suggestCommands } from '../../engine/integration/checks/project-commands';
import { openRepository } from '../../git/repository';
import type { Commands, Target } from '../../presentation/command-ids';
import { inWidget, visible } from '../../presentation/plain';
import { goingOnText } from '../../presentation/questions/check-problems';
import { commandsText } from '../../presentation/results';
import type { ProjectCommands } from '../../team/merging/events';
import { problemText, remarksText } from '../../team/merging/remarks';
import { requireProblem } from '../../team/merging/trial';
import { Refusal } from '../../team/model/refusal';
import { paragraphs } from '../../team/model/text';
import { findTask } from '../../team/tasks/board';
import type { Documents } from '../views/documents';
import { answered, askText, confirmUnlessPressed } from './dialogs';

const SETTINGS = ['setup', 'check', 'copyFiles', 'checkTimeout'].map((key) => `muster.${key}`);

function isInSettings(key: string): boolean {
  const { globalValue, workspaceValue, workspaceFolderValue } = vscode.workspace.getConfiguration().inspect(key) ?? {};
  return (workspaceFolderValue ?? workspaceValue ?? globalValue) !== undefined;
}

async function askForCommands(current: ProjectCommands): Promise<ProjectCommands> {
  const ask = async (title: string, prompt: string, value: string): Promise<string> =>
    (await askText({ title, prompt: `${prompt} Leave it empty for none.`, value })).trim();
  const setup = await ask('Setup', 'Prepares each worktree.', current.setup);
  const check = await ask('Check', 'Must pass before work is merged.', current.check);
  const copied = await ask(
    'Files to Copy',
    'Ignored files and folders that each worktree needs, such as .env or .venv, with commas between them.',
    current.copyFiles.join(', '),
  );
  // A comma between braces belongs to a glob.
  const copyFiles = copied.split(/,(?![^{]*\})/).map((path) => path.trim());
  return { setup, check, copyFiles: copyFiles.filter(Boolean) };
}

async function pickFrom({ setup, check, copyFiles }: ProjectCommands): Promise<ProjectCommands> {
  const item = (text: string, description: string) => ({ label: inWidget(text), description, picked: true, text });
  const [setupItem, checkItem] = [
    item(setup, 'prepares each worktree'),
    item(check, 'must pass before work is merged'),
  ];
  const fileItems = copyFiles.map((path) => item(path, 'is copied into each worktree'));
  const items = [setupItem, checkItem, ...fileItems].filter(({ text }) => text);
  if (items.length === 0) {
    throw new Refusal('NOT_FOUND', "The project's files suggest nothing. Set muster.setup and muster.check yourself.");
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
  return {
    setup: picked.includes(setupItem) ? setup : NO_COMMANDS.setup,
    check: picked.includes(checkItem) ? check : NO_COMMANDS.check,
    copyFiles: fileItems.filter((one) => picked.includes(one)).map(({ text }) => text),
  };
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

  return {
    async 'muster.acceptRecipe'(target) {
      const { offeredCommands } = (await muster.writable(target.team)).state;
      if (!offeredCommands)
        throw new Refusal('NOT_FOUND', 'That is answered already. "Muster: Choose Setup and Check" changes it.');
      await confirmUnlessPressed(target, 'Use these?', visible(commandsText(offeredCommands)), 'Use These');
      await chooseCommands(muster, offeredCommands);
    },
    async 'muster.chooseRecipe'() {
      await muster.open();
      await chooseCommands(
        muster,
        await pickFrom(await suggestCommands(await openRepository(muster.env.workspace.root))),
      );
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
