// Commands for saved answers: the command prefixes and hosts that are always allowed, and whether the repository's
// settings apply.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { askWhatToAllow } from '../../app/always-allow';
import { consentsIn, type Allowance, type Consents } from '../../app/memory';
import { alwaysAllow, answerRepositorySettings, changeConsents } from '../../app/user-actions/lasting-answers';
import type { Commands } from '../../presentation/command-ids';
import { inWidget } from '../../presentation/plain';
import type { Requests } from '../../presentation/questions/alike-requests';
import { wholeText } from '../../presentation/questions/approvals';
import { settingsText } from '../../presentation/questions/pauses';
import { Refusal } from '../../team/model/refusal';
import type { Documents } from '../views/documents';
import { answered, askAbout, askText, confirm } from './dialogs';

const title = 'Always Allow in This Workspace';

/**
 * Asks the user which similar requests to allow from now on. Hosts need no confirmation if the user has already `seen`
 * them.
 */
export async function askAlwaysAllow(muster: Muster, requests: Requests, { seen }: { seen: boolean }): Promise<void> {
  const allowed = await askWhatToAllow(requests, muster.settings().allowedCommands, (prefix) =>
    askText({ title, ...prefix }),
  );
  for (const tool of allowed.tools)
    await confirm(
      `Always allow ${tool} in this workspace?`,
      'Members may then call it with any input.',
      'Always Allow',
    );
  if (allowed.allowances.length > 0 && !seen)
    await confirm('Always allow these hosts in this workspace?', wholeText(requests), 'Always Allow');
  await alwaysAllow(muster, allowed);
}

const ALLOWED_TO: Record<Allowance['kind'], string> = {
  write: 'may be written',
  read: 'may be read',
  hosts: 'is reached without asking',
  variables: 'is given to commands',
};

async function pickKept(consents: Consents): Promise<Consents> {
  const { commands, paths, tools, allowances, usesSandbox, outsideSandbox = [], settings } = consents;
  const item = (list: keyof Consents, text: string, description: string) => ({
    label: inWidget(list === 'settings' ? `muster.${text}` : text),
    description,
    picked: true,
    list,
    text,
  });
  const allowed = allowances.map(({ kind, target, isForSetup }) =>
    item('allowances', target, `${ALLOWED_TO[kind]} in the sandbox${isForSetup ? ' of the setup' : ''}`),
  );
  const items = [
    ...commands.map((prefix) => item('commands', prefix, 'runs without asking')),
    ...paths.map((path) => item('paths', path, 'is edited without asking')),
    ...tools.map((tool) => item('tools', tool, 'is called without asking')),
    ...(usesSandbox === undefined ? [] : [item('usesSandbox', 'The sandbox', usesSandbox ? 'is used' : 'is not used')]),
    ...outsideSandbox.map((step) => item('outsideSandbox', `The ${step}`, 'runs outside the sandbox')),
    ...allowed,
    ...Object.entries(settings).map(([key, { isUsed }]) =>
      item('settings', key, `the repository's setting is ${isUsed ? 'used' : 'ignored'}`),
    ),
  ];
  if (items.length === 0)
    throw new Refusal(
      'NOT_FOUND',
      'Muster has not saved any of your answers in this workspace, so there is nothing to change.',
    );
  const options = { title: 'Saved Answers', placeHolder: 'Uncheck one to be asked again.', ignoreFocusOut: true };
  const picked = answered(await vscode.window.showQuickPick(items, { ...options, canPickMany: true }));
  const kept = (wanted: keyof Consents): string[] =>
    picked.filter(({ list }) => list === wanted).map(({ text }) => text);
  return {
    commands: kept('commands'),
    paths: kept('paths'),
    tools: kept('tools'),
    allowances: allowances.filter((_, index) => picked.some((one) => one === allowed[index])),
    usesSandbox: kept('usesSandbox').length > 0 ? usesSandbox : undefined,
    outsideSandbox: outsideSandbox.filter((step) => kept('outsideSandbox').includes(`The ${step}`)),
    settings: Object.fromEntries(Object.entries(settings).filter(([key]) => kept('settings').includes(key))),
  };
}

export function consentCommands(muster: Muster, documents: Documents): Commands {
  return {
    async 'muster.manageConsents'() {
      await changeConsents(muster, await pickKept(consentsIn(muster.memory)));
    },
    async 'muster.reviewSettings'() {
      const { unanswered } = muster.env.settings();
      if (unanswered.length === 0) throw new Refusal('NOT_FOUND', 'No setting of this repository waits for an answer.');
      const question = "Use this repository's settings for Muster?";
      const text = `${settingsText(unanswered)}\n\nCommands in them run with your rights, without asking.`;
      const page = { question, text, path: 'Repository settings.txt' };
      const isUsed = answered(await askAbout(documents, page, ['Use Them', 'Ignore Them'])) === 'Use Them';
      await answerRepositorySettings(muster, unanswered, isUsed);
    },
  };
}
