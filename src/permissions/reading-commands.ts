// The commands that only read, and the arguments with which that holds. A flag that is not listed is refused.
import { NO_HOOKS } from '../platform/files';

type Check = (args: string[]) => boolean;

/** An absolute path on any system, or one with a `..` segment. Git also takes a path after a colon. */
const LEAVES_FOLDER = /^([/~]|[a-z]:)|\\|(^|[/:])\.\.[. ]*(\/|$)/i;

/**
 * `lists` hold a pattern for each flag, with spaces between. Each word is judged alone, after `--` too, since a flag
 * may take `--` as its value. So a listed flag must be safe whatever word follows it.
 */
function flagsAndPaths(...lists: string[]): Check {
  const flag = new RegExp(`^(?:--|${lists.join(' ').trim().split(/\s+/).join('|')})$`);
  return (args) => args.every((arg) => (arg.startsWith('-') ? flag.test(arg) : !LEAVES_FOLDER.test(arg)));
}

/** For commands that get no path, and so read only what is piped to them. */
function only(pattern: RegExp): Check {
  return (args) => args.length === 0 || pattern.test(args.join(' '));
}

const DIFF = String.raw`
  -[pusbwzMCRW] -U\d+ -[SG].* --unified=\d+ --(no-)?patch --stat(=[\d,]+)? --(num|short)stat --(compact-)?summary --raw
  --name-(only|status) --diff-filter=\w+ --check --(no-)?color --color=\w+ --word-diff(=\w+)? --function-context
  --ignore-(all-space|space-change|blank-lines) --(find|no)-renames --no-(ext-diff|textconv|prefix) --relative`;

/** Only harmless format placeholders are listed: `%G…` runs gpg, and `%(describe)` runs another git command. */
const HISTORY = String.raw`
  -\d+ -n\d* -[iL] --(max-count|skip)=\d+ --oneline --graph --all --branches --tags --remotes --reverse --follow
  --(no-)?decorate --decorate=\w+ --(no-)?merges --first-parent --left-right --(topo|date)-order --abbrev-commit
  --(author|committer|grep|since|after|until|before|date)(=.*)? --(format|pretty)=([^%]|%[HhTtPpacsbBdDnxC<>])*`;

const COUNT = /^-([nc] ?[+-]?)?\d+$/;

const CHECKS = new Map<string, Check>([
  [
    'git status',
    flagsAndPaths(
      '-[sbz]+ -u(no|normal|all)? --short --branch --porcelain(=v[12])? --untracked-files(=\\w+)? --ignored',
    ),
  ],
  ['git diff', flagsAndPaths(DIFF, '--cached --staged --merge-base --exit-code --quiet')],
  ['git log', flagsAndPaths(DIFF, HISTORY)],
  ['git show', flagsAndPaths(DIFF, HISTORY)],
  ['git blame', flagsAndPaths('-[elnpstwMC] -L[\\d,+]* --(line-)?porcelain --date=\\w+')],
  [
    'git ls-files',
    flagsAndPaths('-[cdimostuz]+ --(cached|deleted|ignored|modified|others|stage|unmerged|exclude-standard|full-name)'),
  ],
  ['ls', flagsAndPaths('-[1AFRSadhlprt]+')],
  ['pwd', only(/^-[LP]$/)],
  ['head', only(COUNT)],
  ['tail', only(COUNT)],
  ['wc', only(/^-[clmw]+( -[clmw]+)*$/)],
]);

/** The default of `muster.allowedCommands`. */
export const READING_COMMANDS: string[] = [...CHECKS.keys()];

/** Whether `prefix` is one of `READING_COMMANDS`, and still only reads when `args` follow it. */
export const readsWith = (prefix: string, args: string[]): boolean => CHECKS.get(prefix)?.(args) ?? false;

const GIT_SETTINGS = Object.entries({
  // Plain files can make a folder a bare repository, whose `config` names programs to run.
  'safe.bareRepository': 'explicit',
  // These may name scripts among the project's files. `git diff` runs a hook when it refreshes the index.
  'core.fsmonitor': 'false',
  'core.hooksPath': NO_HOOKS,
  'log.showSignature': 'false',
});

/** The variables to add when a line that only reads is run unasked. */
export const READING_ENV: Record<string, string> = {
  // Without this, `git status` rewrites the index, and its lock can block the user's own git.
  GIT_OPTIONAL_LOCKS: '0',
  // Without this, a partial clone fetches the objects that it lacks.
  GIT_NO_LAZY_FETCH: '1',
  GIT_CONFIG_COUNT: String(GIT_SETTINGS.length),
  ...Object.fromEntries(GIT_SETTINGS.map(([key], index) => [`GIT_CONFIG_KEY_${index}`, key])),
  ...Object.fromEntries(GIT_SETTINGS.map(([, value], index) => [`GIT_CONFIG_VALUE_${index}`, value])),
};
