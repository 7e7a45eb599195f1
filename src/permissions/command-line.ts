// Parses the subset of bash in which a line's text alone shows what it runs. Any other line is "not certain".

/**
 * Control characters other than tab and newline, and characters that are invisible or would not reach bash unchanged.
 */
const UNSEEN = /(?![\t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/u;

/**
 * Bash expands a tilde at the start of a word, and after `=` or `:`. Only ASCII is plain, because in some locales
 * the last byte of another character would swallow a `|` after it.
 */
const PLAIN = /[\w@%+=:,./^-]|(?<=[\w^~])~/.source;
/** In double quotes, a backslash stands for itself unless it escapes something. */
const QUOTED = /'[^']*'|"(?:[^"$`\\]|\\[^"$`\\\n])*"/.source;
const REDIRECTION = /2>&1|[12&]?> ?\/dev\/null/.source;
const ENDS = /(?=[ \t\n;|]|&&|$)/.source;
const TOKEN = `[ \\t]+|(?<operator>&&|\\|\\|?|[;\\n])|(?:(?<redirection>${REDIRECTION})|(?<word>(?:${PLAIN}|${QUOTED})+))${ENDS}`;

const KEYWORDS = 'case coproc do done elif else esac fi for function if in select then time until while';
/** Builtins that take a variable's name evaluate it, quoted or not: `test -v 'a[$(x)]'` runs `x`. */
const EVALUATORS = 'declare export getopts let local mapfile printf read readarray readonly test typeset unset wait';
const RESERVED = new Set(`${KEYWORDS} ${EVALUATORS}`.split(' '));

/** A first word with `=` may be an assignment, and one that starts with `%` names a job. */
const isProgram = (word: string): boolean => /^[^%=][^=]*$/.test(word) && !RESERVED.has(word);

const unquote = (word: string): string => word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2');

/** The words of each command that `bash -c line` may run, or `undefined` if that is not certain or there is none. */
export function commandsIn(line: string): string[][] | undefined {
  if (UNSEEN.test(line)) return undefined;
  const tokens = new RegExp(TOKEN, 'y');
  const commands: string[][] = [];
  let command: string[] | undefined;
  let needsCommand = true;
  while (tokens.lastIndex < line.length) {
    const token = tokens.exec(line)?.groups;
    if (!token) return undefined;
    const { word, redirection, operator } = token;
    if (word) {
      if (!command) commands.push((command = []));
      command.push(unquote(word));
      needsCommand = false;
    } else if (operator && command) {
      command = undefined;
      needsCommand = operator !== ';' && operator !== '\n';
    } else if (!command && (redirection || (operator && operator !== '\n'))) {
      return undefined;
    }
  }
  return !needsCommand && commands.every(([program = '']) => isProgram(program)) ? commands : undefined;
}

const PLAIN_WORD = new RegExp(`^(?:${PLAIN})+$`);

/** The inverse of `commandsIn`, for one of the commands that it gave. */
export const lineOf = (command: string[]): string =>
  command.map((word) => (PLAIN_WORD.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)).join(' ');
