// Each agent gets a tab, through AppleScript. The scripts are fixed, and all text reaches them as arguments.
import { controlProgram } from './control-program';
import type { ExternalPlacement } from './placement';
import type { Whereabouts } from './protocol';

const ITERM = 'application id "com.googlecode.iterm2"';

const OPEN = `
  if (count of windows) is 0 then
    set theSession to current session of (create window with default profile command (item 1 of argv))
  else
    tell current window
      set oldTab to current tab
      set theSession to current session of (create tab with default profile command (item 1 of argv))
      tell oldTab to select
    end tell
  end if
  set name of theSession to item 2 of argv`;

const withSession = (statements: string): string => `
  repeat with theWindow in windows
    repeat with theTab in tabs of theWindow
      repeat with theSession in sessions of theTab
        if unique ID of theSession is item 1 of argv then
          ${statements}
          return
        end if
      end repeat
    end repeat
  end repeat
  error "the agent's tab was not found"`;

const SHOW = withSession(`
  tell theWindow to select
  tell theTab to select
  tell theSession to select
  activate`);
const PRESS_ESCAPE = withSession('tell theSession to write text (item 2 of argv) newline no');
const RETITLE = withSession('set name of theSession to item 2 of argv');

/** iTerm2 splits a command itself, not as a shell does, and takes `$$name$$` for a variable to ask the user for. */
const quoted = (word: string): string => `"${word.replace(/["\\]/g, '\\$&').replaceAll('$$', () => '$$$$')}"`;
/** In a name, `\(…)` is an expression. */
const uninterpolated = (title: string): string => title.replaceAll('\\(', '\\\u200b(');

export function iterm2Placement(env: NodeJS.ProcessEnv): ExternalPlacement {
  const program = controlProgram('iTerm2', 'osascript', env);

  async function run(statements: string, ...args: string[]): Promise<void> {
    await program.run(['-e', `on run argv\ntell ${ITERM}${statements}\nend tell\nend run`, ...args]);
  }
  /** The variable holds the session's position, a colon and its id. */
  const idOf = (pane: Whereabouts): string => pane.env.ITERM_SESSION_ID?.split(':')[1] ?? '';

  return {
    surroundsEditor: Boolean(env.ITERM_SESSION_ID),
    isRunning: async () => (await program.run(['-e', `${ITERM} is running`]).catch(() => '')) === 'true',
    open: ({ title, argv }) => run(OPEN, argv.map(quoted).join(' '), uninterpolated(title)),
    show: (pane) => run(SHOW, idOf(pane)),
    pressEscape: (pane) => run(PRESS_ESCAPE, idOf(pane), '\u001b'),
    retitle: (pane, title) => run(RETITLE, idOf(pane), uninterpolated(title)),
  };
}
