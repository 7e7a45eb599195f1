// Lets a sandboxed Claude Code run commands without asking, but only inside its sandbox. By itself it asks about each
// line that it cannot analyse, such as a loop. A rule that allowed all lines would also allow those that it runs
// outside the sandbox: the user's `excludedCommands`, or all of them if a policy turns the sandbox off.
import * as z from 'zod';
import { parseJson } from '../agent/parse-json';

const REFUSAL = 'Not run: Claude Code would have run this outside its sandbox. Use the tool run_command instead.';
/** Its sandbox sets this variable. */
const GUARD = `[ -n "$SANDBOX_RUNTIME" ] || { echo '${REFUSAL}' >&2; exit 1; }`;

const Call = z.object({ tool_input: z.looseObject({ command: z.string() }) });

/**
 * Takes a PreToolUse hook's input and returns its output. If it returns `undefined`, Claude Code's own rules decide.
 */
export function guardCommand(json: string): object | undefined {
  const input = parseJson(Call, json)?.tool_input;
  if (!input) return undefined;
  const updatedInput = { ...input, command: `${GUARD}\n${input.command}` };
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow', updatedInput } };
}
