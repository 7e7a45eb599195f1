// A model's pattern can backtrack for hours, on the editor's thread. Only a script can be given a timeout.
import { createContext, Script, type Context } from 'node:vm';

const TIMEOUT_MS = 1000;

const script = new Script('match()');
let scope: Context | undefined;

/** Gives false if `match` took too long, and was stopped. */
export function endsInTime(match: () => void): boolean {
  scope ??= createContext();
  scope.match = match;
  try {
    script.runInContext(scope, { timeout: TIMEOUT_MS });
    return true;
  } catch {
    return false;
  } finally {
    scope.match = undefined;
  }
}
