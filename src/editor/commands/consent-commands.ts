// Answers that last: prefixes that are always allowed, and whether the repository's own settings apply.
import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { consentsIn, type Consents } from '../../app/memory';
import { alwaysAllow, answerRepositorySettings, changeConsents } from '../../app/user-actions/lasting-answers';
import { isAllowed, isPrefix, suggestPrefixes } from '../../permissions/allow-list';
import { isAlwaysAllowed } from '../../permissions/judge';
import type { Commands } from '../../presentation/command-ids';
import { inWidget } from '../../presentation/plain';
import { settingsText } from '../../presentation/questions/pauses';
import { Refusal } from '../../team/model/refusal';
import type { Approval } from '../../team/model/state';
import type { Documents } from '../views/documents';
import { answered, askAbout, askText, confirm } from './dialogs';

const title = 'Always Allow in This Workspace';

async function askCommandPrefixes(line: string, allowed: string[]): Promise<string[]> {
  const prefixes: string[] = [];
  while (!isAllowed(line, [...allowed, ...prefixes])) {
    const [value, ...rest] = suggestPrefixes(line, [...allowed, ...prefixes]) ?? [];
    if (value === undefined) throw cannotAlways();
    const fits = (text: string): boolean =>
      isPrefix(text) && (suggestPrefixes(line, [...allowed, ...prefixes, text])?.length ?? Infinity) <= rest.length;
    const prefix = await askText({
      title,
      value,
      prompt: 'Commands that begin with these words will run without asking, with your rights and any arguments.',
      validateInput: (text) => (fits(text) ? undefined : 'Give the first words of the command that is asked for.'),
    });
    prefixes.push(prefix.trim());
  }
  return prefixes;
}

/** As people type it: `./src/` and `src\` are `src`. */
const tidyPath = (text: string): string => posix.normalize(text.trim().replaceAll('\\', '/')).replace(/\/$/, '');

async function askPathPrefix(paths: string[]): Promise<string> {
  const covers = (text: string): boolean =>
    text.trim() !== '' && isAlwaysAllowed({ allowedPaths: [tidyPath(text)] }, { paths });
  let value = paths[0] ?? '.';
  if (value.includes('/')) value = posix.dirname(value);
  while (!covers(value) && value !== '.') value = posix.dirname(value);
  const prompt = 'Edits to this file or folder will be made without asking. "." is the whole workspace.';
  const validateInput = (text: string): string | undefined =>
    covers(text) ? undefined : 'Give the path of the edit that is asked for, or a folder above it.';
  return tidyPath(await askText({ title, value, prompt, validateInput }));
}

const cannotAlways = (): Refusal =>
  new Refusal('NOT_ALLOWED', 'No prefix can stand for this request with certainty, so it can only be allowed once.');

/** Asks how much like this request is to be allowed from now on. */
export async function askAlwaysAllow(muster: Muster, { reach }: Approval): Promise<void> {
  if (!reach) throw cannotAlways();
  const commands = 'line' in reach ? await askCommandPrefixes(reach.line, muster.settings().allowedCommands) : [];
  const paths = 'paths' in reach ? [await askPathPrefix(reach.paths)] : [];
  const tools = 'tool' in reach ? [reach.tool] : [];
  for (const tool of tools)
    await confirm(
      `Always allow ${tool} in this workspace?`,
      'Members may then call it with any input.',
      'Always Allow',
    );
  await alwaysAllow(muster, { commands, paths, tools });
}

async function pickKept({ commands, paths, tools, settings }: Consents): Promise<Consents> {
  const item = (list: keyof Consents, text: string, description: string) => ({
    label: inWidget(list === 'settings' ? `muster.${text}` : text),
    description,
    picked: true,
    list,
    text,
  });
  const items = [
    ...commands.map((prefix) => item('commands', prefix, 'runs without asking')),
    ...paths.map((path) => item('paths', path, 'is edited without asking')),
    ...tools.map((tool) => item('tools', tool, 'is called without asking')),
    ...Object.entries(settings).map(([key, { isUsed }]) =>
      item('settings', key, `the repository's setting is ${isUsed ? 'used' : 'ignored'}`),
    ),
  ];
  if (items.length === 0) throw new Refusal('NOT_FOUND', 'You have given no lasting answer in this workspace.');
  const options = { title: 'Lasting Answers', placeHolder: 'Uncheck one to be asked again.', ignoreFocusOut: true };
  const picked = answered(await vscode.window.showQuickPick(items, { ...options, canPickMany: true }));
  const kept = (wanted: keyof Consents): string[] =>
    picked.filter(({ list }) => list === wanted).map(({ text }) => text);
  return {
    commands: kept('commands'),
    paths: kept('paths'),
    tools: kept('tools'),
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
