// The commands and their options.
import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';
import { reviewMode } from '../team/review/events';
import { INSIDE_TEAM } from '../workspace/command';
import { isHostPattern } from '../workspace/hosts';
import { apply, branch, diff, undo } from './commands/change';
import { doctor } from './commands/doctor';
import { list, log, status } from './commands/read';
import { resume } from './commands/resume';
import { run } from './commands/run';
import { skill } from './commands/skill';
import { stop } from './commands/stop';
import { take } from './commands/take';
import { EXIT, UsageError, type ExitCode } from './exit-codes';
import type { Output } from './output';
import { PROVIDER_MODELS } from './providers';
import { inSession, type Options, type Session } from './session';

const EXIT_HELP = `
Exit codes of run and resume:
  0  done, and the check passed
  1  failed
  2  bad usage or settings
  3  waiting for you; run "muster resume" to continue
  4  done, but unchecked, flagged or with a blocking finding

Example:
  muster run "add a --json flag" --model anthropic/<id> --check "npm test" --apply`;

const ATTEMPTS_HELP =
  'make separate attempts and merge the best; give a number from 2 to 4, or a model or agent for each attempt, such as openai/<id>,claude-code,codex:<id>';

const TEAM = ['-t, --team <id>', "a team's id, the end of its id, or its name (default: the newest)"] as const;
const YES = ['-y, --yes', 'do not ask first'] as const;

function addHost(host: string, earlier: string[] = []): string[] {
  if (isHostPattern(host)) return [...earlier, host];
  throw new InvalidArgumentError('Give a host such as example.com, *.example.com or localhost:5432.');
}

const withGoalOptions = (command: Command): Command =>
  command
    .option('-m, --model <name>', `${PROVIDER_MODELS}, or a model of muster.endpoints`)
    .option('--check <command>', 'the command that must pass, in place of muster.check')
    .option('--setup <command>', 'the command that prepares a worktree, in place of muster.setup')
    .option(
      '--allow-host <host>',
      'a host that sandboxed commands may connect to without asking; may be repeated',
      addHost,
    )
    .addOption(
      new Option(
        '--review <when>',
        'whether to review the whole goal, each task or nothing, in place of muster.review',
      ).choices(reviewMode.options),
    )
    .option('--review-model <name>', "the reviewer's model, in place of muster.reviewModel")
    .option('--apply', 'write the change into your files if the check has passed')
    .option('--branch <name>', 'put the finished change on a new branch')
    .addOption(new Option('-d, --detach', 'run the team in the background').conflicts(['apply', 'branch']));

/** Throws a `CommanderError` for bad arguments, and after it has printed the help. */
export async function runProgram(args: string[], output: Output): Promise<ExitCode> {
  let exitCode: ExitCode = EXIT.passed;
  const program = new Command('muster')
    .description('Runs a team of coding agents in this folder, and gives you one tested change.')
    .version(version)
    .option('--settings <file>', 'read this file in place of your own settings')
    .option('--json', 'print one JSON object per line')
    .addHelpText('after', EXIT_HELP)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => undefined })
    .exitOverride();

  type Act = (session: Session, words: string[]) => Promise<ExitCode | undefined>;
  function reading(usage: string, description: string, act: Act): Command {
    const command = program.command(usage).description(description);
    return command.action(async () => {
      const options = command.optsWithGlobals<Options>();
      exitCode = (await inSession(options, output, (session) => act(session, command.args))) ?? EXIT.passed;
    });
  }
  const changing = (usage: string, description: string, act: Act): Command =>
    reading(usage, description, act).hook('preAction', (command) => {
      if (process.env[INSIDE_TEAM] === undefined) return;
      throw new UsageError(
        `"muster ${command.name()}" is for the user, and cannot be run from inside a team (${INSIDE_TEAM} is set). Only status, list, log, diff and doctor work here.`,
      );
    });

  withGoalOptions(changing('run [goal...]', 'run a goal with a new team; "-" reads it from standard input', run))
    .option('-f, --file <file>', 'read the goal from a file')
    .option('-i, --image <file>', 'give an image with the goal; may be repeated', (file, files?: string[]) => [
      ...(files ?? []),
      file,
    ])
    .option('--lead <host>', 'let an agent CLI lead, such as claude-code, codex or pi; --model is then its model')
    .option('--template <name>', "create the team's members from a template")
    .addOption(new Option('--attempts <n|list>', ATTEMPTS_HELP).conflicts('template'))
    .option('-y, --yes', "start a template as it is, even if a role's name looks misspelt");
  withGoalOptions(changing('resume [message...]', 'continue a team in this terminal, and answer its questions', resume))
    .option('--use-my-settings', "replace the team's permissions and budgets with yours, even if yours allow more")
    .option('--catch-up', 'bring in your latest edits, and have the team resolve any conflicts')
    .option(...TEAM);
  reading('status', "show a team's members, its tasks and what it needs from you", status).option(...TEAM);
  reading('list', 'list the teams of this folder', list);
  reading('log', 'show what a team has done', log)
    .option('-f, --follow', 'keep printing until the team finishes or needs you')
    .option(...TEAM);
  reading('diff', "print a team's change as a patch", diff)
    .option('--name-only', 'print only the names of its files')
    .option('--attempt <n>', 'print the change of this attempt instead')
    .option(...TEAM);
  changing('take <attempt>', "make another attempt the team's change, and check it", take)
    .option('--apply', 'write the change into your files if the check has passed')
    .option(...TEAM);
  changing('apply [paths...]', "merge a team's change into your files; with paths, check and merge only those", apply)
    .option(
      '--confirm <change>',
      'apply the change with this id, even though it has files that can affect what runs outside the sandbox',
    )
    .option(...YES)
    .option(...TEAM);
  changing('undo', 'undo the last apply', undo).option(...TEAM);
  changing('branch [name]', "put a team's change on a new branch", branch).option(...TEAM);
  changing('stop', 'shut a team down for good, wherever it runs', stop)
    .option(...YES)
    .option(...TEAM);
  changing('skill', 'teach Claude Code, Codex and Copilot CLI to hand goals to Muster', skill).option(...YES);
  reading('doctor', 'list the models, agents and roles, and what each lacks', doctor);

  await program.parseAsync(args, { from: 'user' });
  return exitCode;
}
