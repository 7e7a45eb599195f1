// What the drivers of sandboxed agents share.
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { AgentSandbox, AgentSeat, Program } from '../../engine/ports/agent';
import { isInside } from '../../workspace/paths';
import lentShell from './lent-shell.md?raw';
import ownShell from './own-shell.md?raw';

/** The member's role, and for a sandboxed one how to run commands. */
export const promptOf = ({ prompt, sandbox }: AgentSeat, { hasShell }: { hasShell: boolean }): string =>
  sandbox ? `${prompt}\n\n${hasShell ? ownShell : lentShell}` : prompt;

/** The folder with an agent's login and sessions, which `variable` can move. */
export const homeOf = ({ env }: Program, variable: string, usual: string): string =>
  env[variable] || process.env[variable] || join(env.HOME ?? homedir(), usual);

/**
 * Adds an agent's `home` to the hidden places, except for the `needed` folders in it. Redundant entries are dropped,
 * because Codex cannot hide a place twice, and Claude Code allows no writes in a place that is listed as readable.
 */
export function hidingHome(sandbox: AgentSandbox, home: string, needed: string[]): AgentSandbox {
  const isIn = (places: string[], path: string): boolean =>
    places.some((place) => place !== path && isInside(place, path));
  const allHidden = [...new Set([...sandbox.hidden, home])];
  const readable = [...sandbox.readable, ...needed.map((name) => join(home, name))].filter(
    (path) => isIn(allHidden, path) && !sandbox.write.includes(path),
  );
  const isCovered = (path: string): boolean =>
    allHidden.some(
      (place) => isIn([place], path) && !readable.some((shown) => isInside(place, shown) && isInside(shown, path)),
    );
  return { ...sandbox, hidden: allHidden.filter((place) => !isCovered(place)), readable };
}
