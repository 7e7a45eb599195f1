// From the tool names of Copilot, Claude Code and pi to Muster's own. The three share no name with different meanings,
// and people mix them, so one table serves all.
import { namesWith, type Effect, type ToolFacts, type ToolLists } from '../team/members/tool-limits';
import type { RoleFile } from './role-file';

/**
 * On the left are Muster's tools, by name or as all the tools with one effect. On the right are the other agents'
 * names, in lower case and without `-` and `_`.
 */
const MEANINGS: [ours: string[] | Effect, theirs: string][] = [
  [['read_file'], 'read readfile view notebookread'],
  [['list_files'], 'glob find ls findfiles filesearch listdirectory listdir'],
  [['search_files'], 'grep textsearch grepsearch findtextinfiles'],
  ['reads-files', 'search codebase usages'],
  [['get_diagnostics'], 'problems geterrors lsp'],
  [['write_file'], 'write create createfile'],
  [['edit_file'], 'multiedit insertedit replacestring multireplacestring replacestringinfile'],
  ['edits-files', 'editfiles applypatch'],
  [
    'runs-commands',
    'bash powershell shell execute terminal runcommands runinterminal runtask runtasks createandruntask runtests',
  ],
  [['write_todos'], 'todo todos todowrite'],
  ['delegates', 'task agent customagent runsubagent subagent'],
  [['fetch_page', 'copilot_fetchWebPage'], 'web fetch webfetch'],
  [[], 'none sendmessage taskcreate taskget tasklist taskupdate bashoutput killshell killbash'],
];

const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');
/** The tool sets of Copilot, which it writes before a slash, as it does an MCP server. */
const TOOL_SETS = /^(read|edit|search|execute|web|agent|vscode|runCommands|runTasks)\/(?=.)/i;

/** VS Code keeps this much of an MCP server's name in the names of its tools. */
const SERVER_LENGTH = 13;

function knownAs(key: string, own: ToolFacts[]): string[] | undefined {
  const [ours] = MEANINGS.find(([, theirs]) => theirs.split(' ').includes(key)) ?? [];
  return typeof ours === 'string' ? namesWith(ours, own) : ours;
}

/** Muster's tools that do what one of the editor's does, as `run_in_terminal` does what `run_command` does. */
export const twinsOf = (editorTool: string, own: ToolFacts[]): string[] =>
  knownAs(plain(editorTool.replace(/^copilot_/, '')), own) ?? [];

/**
 * Returns the names of Muster's tools that `written` means, or else a pattern for the editor's tools. The editor names
 * an MCP server's tools `mcp_<server>_<tool>`.
 */
function meaningOf(written: string, editIsAll: boolean, own: ToolFacts[]): string[] {
  const name = written
    .replace(/^[#`]+|[`.)]{1,3}$/g, '')
    .replace(/^(.+)\/\*$/, (all, set: string) => (TOOL_SETS.test(all) ? set : all));
  const key = plain(name.replace(TOOL_SETS, ''));
  // Copilot's `edit` is a set of tools. Elsewhere it changes only files that exist.
  if (key === 'edit') return editIsAll ? namesWith('edits-files', own) : ['edit_file'];
  const known = knownAs(key, own);
  if (known) return known;
  if (TOOL_SETS.test(name)) return [name];
  const [, server, tool = '*'] = /^mcp__(.+?)(?:__(.+))?$/.exec(name) ?? /^(.+)\/(.+)$/.exec(name) ?? [];
  return [server ? `mcp_${server.slice(0, SERVER_LENGTH)}_${tool}` : name];
}

const EVERYTHING = /^(\*|all|inherit)$/i;
/** People write `All tools except Edit, Write`, `All (other than Edit)` and `Read only, no Bash`. */
const EXCEPT = /^\(?(except|excluding|but|without|no|not|minus|than):?$/i;
/** Brackets that are about all tools, and not about the arguments of one. */
const ABOUT_ALL = /^(\*|all|inherit|tools)? ?\((.*)\)\.?$/i;

function splitAtExcept(words: string[]): [wanted: string[], excepted: string[]] {
  const at = words.findIndex((word) => EXCEPT.test(word));
  return at < 0 ? [words, []] : [words.slice(0, at), words.slice(at + 1)];
}

function listsOf({ tools: written, disallowedTools = [] }: RoleFile): { tools?: string[]; disallowedTools: string[] } {
  if (!written) return { disallowedTools };
  const [wanted, excepted] = splitAtExcept(written);
  const tools = wanted.map((entry) => {
    const [, head = '', remark = ''] = ABOUT_ALL.exec(entry) ?? [];
    const [, inBrackets] = splitAtExcept(remark.split(/[\s,;]+/));
    excepted.push(...inBrackets);
    return inBrackets.length > 0 ? head : entry;
  });
  return { tools: tools.filter(Boolean), disallowedTools: [...disallowedTools, ...excepted] };
}

export interface ToolLimits extends ToolLists {
  /** Entries such as `Bash(git diff:*)`. Muster cannot enforce them, so it withholds the whole tool. */
  scoped: string[];
}

/** `own` are Muster's built-in tools. */
export function toolLimitsOf(role: RoleFile, isCopilots: boolean, own: ToolFacts[]): ToolLimits {
  const { tools, disallowedTools } = listsOf(role);
  const meaning = (written: string): string[] => meaningOf(written.replace(/\s*\(.*/, ''), isCopilots, own);
  const isScoped = (written: string): boolean => /\((?!\*?\))/.test(written);
  // A remark that is left, as in `All tools (read-only)`, is a limit that Muster cannot read.
  const isLimited = tools?.some((name) => isScoped(name) && ABOUT_ALL.test(name));
  const isOpen = !tools || (!isLimited && tools.some((name) => EVERYTHING.test(name)));
  const allowed = new Set(tools?.filter((name) => !isScoped(name)).flatMap(meaning));
  const denied = new Set(disallowedTools.flatMap(meaning));
  // No other agent has a tool that moves or deletes, so those go with the right both to write and to edit.
  const changing = ['write_file', 'edit_file'];
  for (const tool of namesWith('edits-files', own).filter((name) => !changing.includes(name))) {
    if (changing.every((name) => allowed.has(name))) allowed.add(tool);
    if (changing.some((name) => denied.has(name))) denied.add(tool);
  }
  if (namesWith('reads-files', own).some((name) => allowed.has(name))) allowed.add('get_diagnostics');
  return {
    allowed: isOpen ? undefined : [...allowed],
    denied: denied.size > 0 ? [...denied] : undefined,
    scoped: [...(isOpen ? [] : tools), ...disallowedTools].filter(isScoped),
  };
}
