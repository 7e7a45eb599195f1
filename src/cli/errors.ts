// Turns an error into a message and an exit code.
import { CommanderError } from 'commander';
import { asRefusal } from '../engine/failures';
import { GitError } from '../git/git';
import { EXIT, UsageError, type ExitCode } from './exit-codes';
import { logTo, type Output } from './output';
import { Dismissed } from './prompts';
import { inCommandTerms } from './terms';

const USAGE_CODES = ['INVALID_ARGUMENT', 'MODEL_UNAVAILABLE', 'HOST_UNAVAILABLE'];

function describe(
  error: unknown,
  output: Output,
): { exitCode: ExitCode; code: string; message: string; internal?: true } {
  if (error instanceof UsageError) return { exitCode: EXIT.usage, code: 'USAGE', message: error.message };
  if (error instanceof Dismissed) return { exitCode: EXIT.waiting, code: 'CANCELLED', message: error.message };
  if (error instanceof CommanderError) {
    const message = `${error.message.replace(/^error: /, '')}\nSee "muster --help".`;
    return { exitCode: EXIT.usage, code: 'USAGE', message };
  }
  const { code, message, internal } = asRefusal(
    error,
    logTo(output),
    error instanceof GitError ? 'BLOCKED' : 'STORAGE',
  );
  const exitCode = USAGE_CODES.includes(code) && !internal ? EXIT.usage : EXIT.failed;
  return { exitCode, code, message: inCommandTerms(message), internal };
}

export function reportError(output: Output, error: unknown): ExitCode {
  const described = describe(error, output);
  output.progress({ json: { type: 'error', ...described }, text: `error: ${described.message}`, tone: 'red' });
  return described.exitCode;
}
