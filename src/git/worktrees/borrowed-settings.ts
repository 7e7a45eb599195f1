// The settings that a worktree's own repository takes from the user's: how to read the files, and who commits.
import type { Repository } from '../repository';

const BORROWED = new RegExp(
  [
    String.raw`core\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|sparsecheckout(cone)?)`,
    String.raw`core\.(excludesfile|attributesfile)`,
    String.raw`user\.(name|email)`,
    String.raw`(filter|diff|merge|lfs)\..+`,
    String.raw`remote\..+\.(url|fetch|promisor|partialclonefilter)`,
    String.raw`submodule\..+\.(url|update)`,
  ]
    .map((pattern) => `^${pattern}$`)
    .join('|'),
);

/**
 * Programs such as git-crypt and Git LFS keep their keys and files in the user's repository, and ask git where that is.
 */
const PROGRAM = /^filter\..+\.(clean|smudge|process)$|^diff\..+\.textconv$/;

/**
 * These settings let Muster read the member's index and refs, and let the member's git read every path that Muster's
 * git has written.
 */
const FIXED = ['core.longpaths\ntrue', 'core.splitIndex\nfalse', 'gc.auto\n0', 'maintenance.auto\nfalse'];

const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
const shellWord = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** The text of a git configuration file. */
export async function borrowedSettings({ git, gitFolder }: Repository): Promise<string> {
  // Each is a key, then a line end and the value, unless the key stands alone for "true".
  const settings = await git.list(['config', '--list', '-z']);
  const keyOf = (setting: string): string => setting.replace(/\n[^]*/, '');
  return [...settings.filter((setting) => BORROWED.test(keyOf(setting))), ...FIXED]
    .map((setting) => {
      const key = keyOf(setting);
      const value = setting === key ? 'true' : setting.slice(key.length + 1);
      const [, section = '', subsection, name = ''] = /^([^.]+)\.(?:(.*)\.)?([^.]+)$/.exec(key) ?? [];
      const header = subsection === undefined ? section : `${section} ${quoted(subsection)}`;
      const inUsersRepository = value && PROGRAM.test(key) ? `export GIT_DIR=${shellWord(gitFolder)}; ` : '';
      return `[${header}]\n${name} = ${quoted(inUsersRepository + value)}\n`;
    })
    .join('');
}
