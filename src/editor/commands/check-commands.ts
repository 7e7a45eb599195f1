// Deciding how work is checked, and overruling a check.
import * as vscode from 'vscode';
import { resubmit } from '../../engine/task-completion';
import { NO_COMMANDS, suggestCommands } from '../../engine/integration/checks/project-commands';
import { openRepository } from '../../git/repository';
import { findTask } from '../../team/tasks/board';
import { resume } from '../../team/budget';
import type { ProjectCommands } from '../../team/merging/events';
import { problemText, remarksText } from '../../team/merging/remarks';
import { answerProblem, requireProblem, takeCommands } from '../../team/merging/trial';
import { overruleFinalCheck } from '../../team/merging/verdicts';
import { USER } from '../../team/model/names';
import { paragraphs } from '../../team/model/text';
import { Refusal } from '../../team/model/refusal';
import type { Desk } from '../desk';
import type { Documents } from '../views/documents';
import { rememberCommands } from '../project-command-settings';
import { inWidget, visible } from '../../presentation/plain';
import { goingOnText } from '../../presentation/questions/check-problems';
import { commandsText } from '../../presentation/results';
import { answered, askText, confirmUnlessPressed } from './asking';
import type { Commands, Target } from '../../presentation/command-ids';

/** For every team that has asked for the commands or has tried others, since they are the workspace's. */
export async function withdrawOffers({ teams, env }: Desk): Promise<void> {
  const commands = env.settings().projectCommands;
  if (!commands) return;
  for (const team of teams?.all().filter(({ whyReadOnly }) => !whyReadOnly) ?? []) {
    await team.commit(USER, (change) => takeCommands(change, commands));
  }
}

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

export function checkCommands(desk: Desk, documents: Documents): Commands {
  async function answer(recipe: ProjectCommands): Promise<void> {
    await rememberCommands(desk.context.workspaceState, recipe);
    await withdrawOffers(desk);
  }

  const overrule =
    (action: 'retry' | 'accept') =>
    async (target: Target): Promise<void> => {
      const team = await desk.writable(target.team);
      if (action === 'accept') {
        const detail = 'The work counts as done, although its check or hook has failed.';
        await confirmUnlessPressed(
          target,
          `Accept ${target.task ?? 'the whole change'} anyway?`,
          detail,
          'Accept Anyway',
        );
      }
      if (target.task !== undefined) await resubmit(team, findTask(team.state, target.task), action);
      else await team.commit(USER, (change) => overruleFinalCheck(change, action));
    };

  return {
    async 'muster.acceptRecipe'(target) {
      const { offeredCommands } = (await desk.writable(target.team)).state;
      if (!offeredCommands)
        throw new Refusal('NOT_FOUND', 'That is answered already. "Muster: Choose Setup and Check" changes it.');
      await confirmUnlessPressed(target, 'Use these?', visible(commandsText(offeredCommands)), 'Use These');
      await answer(offeredCommands);
    },
    async 'muster.chooseRecipe'() {
      await desk.open();
      await answer(await pickFrom(await suggestCommands(await openRepository(desk.env.workspace.root))));
    },
    async 'muster.changeCommands'() {
      await desk.open();
      // A setting takes precedence over an answer, so commands that come from settings are changed there.
      if (['muster.setup', 'muster.check', 'muster.copyFiles'].some(isInSettings)) {
        await vscode.commands.executeCommand('workbench.action.openSettings', `@id:${SETTINGS.join(',')}`);
      } else {
        await answer(await askForCommands(desk.env.settings().projectCommands ?? NO_COMMANDS));
      }
    },
    async 'muster.showCheckProblem'(target) {
      const { id, state } = await desk.shown(target.team);
      const problem = requireProblem(state);
      const text = paragraphs(`${problemText(problem)}: ${problem.command}`, problem.output);
      await documents.showText(`${id}/Setup and check.log`, visible(text));
    },
    async 'muster.retryTrial'(target) {
      await (await desk.writable(target.team)).commit(USER, (change) => answerProblem(change, 'retry'));
    },
    async 'muster.goOnUnchecked'(target) {
      const team = await desk.writable(target.team);
      const problem = requireProblem(team.state);
      await confirmUnlessPressed(target, `${problemText(problem)}. Go on?`, goingOnText(problem), 'Go On');
      await team.commit(USER, (change) => answerProblem(change, 'go-on'));
    },
    'muster.retryCheck': overrule('retry'),
    'muster.acceptAnyway': overrule('accept'),
    async 'muster.showCheckOutput'(target) {
      const { id, state } = await desk.shown(target.team);
      const { verdict } = target.task === undefined ? state.finalCheck : findTask(state, target.task);
      if (!verdict) throw new Refusal('NOT_FOUND', 'No check has run on that yet.');
      await documents.showText(
        `${id}/${target.task ?? 'Final check'}.log`,
        visible(paragraphs(verdict.summary, remarksText(verdict), verdict.output)),
      );
    },
    async 'muster.useSharedFolder'(target) {
      const team = await desk.writable(target.team);
      await team.commit(USER, (change) => {
        if (change.state.result) {
          throw new Refusal(
            'NOT_ALLOWED',
            'This team has work in worktrees. Set muster.isolation to "shared", and start a new team.',
          );
        }
        change.emit({ type: 'folder-shared' });
        resume(change, desk.env.settings().budget);
      });
    },
  };
}
