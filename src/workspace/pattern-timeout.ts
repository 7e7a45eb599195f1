// A model's pattern can backtrack for hours and block the editor's thread. Node can put a timeout only on a `vm`
// script.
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
