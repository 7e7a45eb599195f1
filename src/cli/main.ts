// From the arguments to the exit code.
import { CommanderError } from 'commander';
import { GitError } from '../git/git';
import { messageOf, Refusal } from '../team/model/refusal';
import { EXIT, UsageError, type ExitCode } from './exit-codes';
import { Output, type Item } from './output';
import { runProgram } from './program';
import { Dismissed } from './prompts';
import { inCommandTerms } from './terms';

const USAGE_CODES = ['INVALID_ARGUMENT', 'MODEL_UNAVAILABLE', 'HOST_UNAVAILABLE'];

function describe(error: unknown): { exitCode: ExitCode; code: string; message: string } {
  const message = inCommandTerms(messageOf(error));
  if (error instanceof UsageError) return { exitCode: EXIT.usage, code: 'USAGE', message };
  if (error instanceof CommanderError)
    return { exitCode: EXIT.usage, code: 'USAGE', message: `${message.replace(/^error: /, '')}\nSee "muster --help".` };
  if (error instanceof Dismissed) return { exitCode: EXIT.waiting, code: 'CANCELLED', message };
  if (error instanceof Refusal)
    return { exitCode: USAGE_CODES.includes(error.code) ? EXIT.usage : EXIT.failed, code: error.code, message };
  if (error instanceof GitError) return { exitCode: EXIT.failed, code: 'BLOCKED', message };
  const stack = error instanceof Error ? error.stack : undefined;
  return { exitCode: EXIT.failed, code: 'INTERNAL', message: `This is a bug of Muster's. ${stack ?? message}` };
}

export async function main(args: string[]): Promise<ExitCode> {
  // Bad arguments are reported in JSON too, so this cannot wait for the parser.
  const flags = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const output = new Output(flags.includes('--json'));
  try {
    return await runProgram(args, output);
  } catch (error) {
    if (error instanceof CommanderError && /^commander\.(help|version)/.test(error.code))
      return error.exitCode === 0 ? EXIT.passed : EXIT.usage;
    const described = describe(error);
    const item: Item = { json: { type: 'error', ...described }, text: `error: ${described.message}`, tone: 'red' };
    output.progress(item);
    return described.exitCode;
  }
}
