#!/usr/bin/env node
// The `muster` command, from its arguments to its exit code.
import { CommanderError } from 'commander';
import { reportError } from './errors';
import { EXIT, type ExitCode } from './exit-codes';
import { Output } from './output';
import { runProgram } from './program';

async function main(args: string[]): Promise<ExitCode> {
  // Bad arguments are reported in JSON too, so this cannot wait for the parser.
  const flags = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const output = new Output(flags.includes('--json'));
  // Unhandled rejections arrive here too. Exiting is safe, because everything that was confirmed is in the journal.
  const uncaught = new Promise<never>((_, reject) => process.on('uncaughtException', reject));
  try {
    return await Promise.race([runProgram(args, output), uncaught]);
  } catch (error) {
    const hasShownHelp = error instanceof CommanderError && /^commander\.(help|version)/.test(error.code);
    if (hasShownHelp) return error.exitCode === 0 ? EXIT.passed : EXIT.usage;
    return reportError(output, error);
  }
}

const flushed = (stream: NodeJS.WriteStream): Promise<unknown> => new Promise((resolve) => stream.write('', resolve));

// If a reader such as `head` closes the pipe, the team should not be abandoned halfway, so write errors are ignored.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
// Leases and file watchers do not keep the process alive. Without this timer, Node would exit with 0 while waiting for
// one.
setInterval(() => undefined, 3_600_000);

void main(process.argv.slice(2)).then(async (code) => {
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  // Connections to providers and to agents would keep the process alive.
  process.exit(code);
});
