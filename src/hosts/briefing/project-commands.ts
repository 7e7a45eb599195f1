// How the project is set up, checked and run, so that no member spends steps on finding out.
import type { ProjectCommands } from '../../team/merging/events';
import { tailOf } from '../../team/merging/output-tail';
import { problemText, someOf } from '../../team/merging/remarks';
import type { TeamState } from '../../team/model/state';

/** Patterns that show, from the setup or the check, how the project's tools are run. The first match is used. */
const RUNNERS: [sign: RegExp, runner: string][] = [
  [/[\w.-]+[/\\](?:bin|Scripts)[/\\]python[\d.]*(?:\.exe)?/, '$& -m <module>'],
  [/([\w.-]+[/\\](?:bin|Scripts)[/\\])pytest/, '$1<tool>'],
  [/\b(uv|poetry|pdm|pipenv|hatch) (?:run|sync|install)\b/, '$1 run <tool>'],
  [/\b(python[\d.]*) -m\b/, '$1 -m <module>'],
  [/\b(pnpm|bundle) /, '$1 exec <tool>'],
  [/\b(yarn|bun) /, '$1 run <tool>'],
  [/\bnp[mx] /, 'npx <tool>'],
];

function runnerOf({ setup, check }: ProjectCommands): string | undefined {
  for (const [sign, runner] of RUNNERS) {
    const found = sign.exec(`${check}\n${setup}`)?.[0];
    if (found) return found.replace(sign, runner);
  }
  return undefined;
}

/** In the user's own folder Muster runs no setup, and copies nothing. */
export function commandLines({ isolation }: TeamState, commands: ProjectCommands): (string | false | undefined)[] {
  const { setup, check, copyFiles } = commands;
  const isInWorktree = isolation === 'worktree';
  const runner = runnerOf(commands);
  return [
    isInWorktree && setup && `Muster runs the setup in your folder before your first command: ${setup}`,
    isInWorktree && copyFiles.length > 0 && `It copies these from the user's folder: ${someOf(copyFiles)}`,
    check ? `The check, which Muster runs on finished work: ${check}` : 'No check is set, so run the tests yourself.',
    runner && `Run the project's tools as: ${runner}`,
  ];
}

/**
 * Says how the check does on the starting files. It is empty while that first run is under way, because no request
 * waits for it.
 */
export function baseLines({ trial: { commands, problem }, result }: TeamState): (string | undefined)[] {
  if (!problem) return commands?.check && result ? ['The check passes without the work that is under way.'] : [];
  return [
    `${problemText(problem)}, without the work that is under way.`,
    problem.failingTests && `Failing: ${someOf(problem.failingTests)}`,
    tailOf(problem.output).replace(/^/gm, '    '),
  ];
}
