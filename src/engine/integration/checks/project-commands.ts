// How this project is set up and checked: as the user has said, or as its files suggest and the user confirms.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Repository } from '../../../git/repository';
import { ignoredIn } from '../../../git/untracked';
import { system } from '../../../platform/traits';
import type { ProjectCommands } from '../../../team/merging/events';
import { namesNothing } from '../../../team/merging/trial';
import { openGoal } from '../../../team/model/state';
import { ignoreMissing } from '../../../workspace/workspace';
import { canSandbox } from '../../sandboxing/mode';
import type { RepositoryContext } from '../repository-context';

export const NO_COMMANDS: ProjectCommands = { setup: '', check: '', copyFiles: [] };

/** A command to suggest if `file` exists and its text matches `says`. The first clue that fits is used. */
type Clue = [file: string, command: string, says?: RegExp];

const TEST_SCRIPT = /"test"\s*:\s*"(?!echo \\"Error: no test)/;

/** Where the tool allows it, these commands refuse a lockfile that is out of date. */
const SETUPS: Clue[] = [
  ['pnpm-lock.yaml', 'pnpm install --frozen-lockfile'],
  ['yarn.lock', 'yarn install --immutable', /^__metadata:/m],
  ['yarn.lock', 'yarn install --frozen-lockfile'],
  ['bun.lock', 'bun install --frozen-lockfile'],
  ['bun.lockb', 'bun install --frozen-lockfile'],
  ['package-lock.json', 'npm ci'],
  ['package.json', 'npm install', /"(devD|d)ependencies"/],
  ['uv.lock', 'uv sync --locked'],
  ['poetry.lock', 'poetry install'],
  ['Gemfile.lock', 'bundle install'],
  ['composer.lock', 'composer install'],
];

/** Removing the last submodule leaves this file empty. */
const SUBMODULES: Clue = ['.gitmodules', 'git submodule update --init --recursive', /^\s*\[submodule /m];

const CHECKS: Clue[] = [
  ['package.json', 'npm test', TEST_SCRIPT],
  ['uv.lock', 'uv run pytest', /"pytest"/],
  ['poetry.lock', 'poetry run pytest', /"pytest"/],
  ['pyproject.toml', 'python3 -m pytest', /pytest/],
  ['pytest.ini', 'python3 -m pytest'],
  ['Cargo.toml', 'cargo test --no-fail-fast'],
  ['go.mod', 'go test ./...'],
  ['gradlew', './gradlew test'],
  ['pom.xml', 'mvn test'],
  ['.rspec', 'bundle exec rspec'],
  ['Makefile', 'make test', /^test\s*:/m],
];

const programOf = (command: string): string => command.split(' ')[0] ?? '';

/** A file that git ignores is not in any worktree, so it does not count. */
async function firstFitting(root: string, clues: Clue[], ignored: string[]): Promise<string> {
  for (const [file, command, says] of clues) {
    const path = join(root, file);
    if (ignored.includes(file)) continue;
    if (existsSync(path) && (says?.test(await readFile(path, 'utf8')) ?? true)) return command;
  }
  return '';
}

/** What each of these tools writes into the `pyvenv.cfg` of an environment that it has made. */
const ENVIRONMENT_MARKS: Record<string, RegExp> = { uv: /^uv =/m, poetry: /^virtualenv =/m };
const PROGRAMS = system.pythonPrograms;

/**
 * Finds the user's Python environment that has pytest in it. It is not worth copying if the tool that `install` runs
 * created it, because that tool can create another. A lockfile alone does not prove that the user has the tool.
 */
async function environmentToCopy(root: string, ignored: string[], install: string): Promise<string | undefined> {
  const mark = ENVIRONMENT_MARKS[programOf(install)];
  for (const folder of ignored.filter((path) => /^[\w.-]+$/.test(path))) {
    if (!existsSync(join(root, folder, PROGRAMS.folder, `pytest${PROGRAMS.ending}`))) continue;
    const settings = await readFile(join(root, folder, 'pyvenv.cfg'), 'utf8').catch(ignoreMissing);
    if (settings !== undefined) return mark?.test(settings) ? undefined : folder;
  }
  return undefined;
}

async function commandsFor(root: string, ignored: string[]): Promise<ProjectCommands> {
  const [setup, check] = await Promise.all([firstFitting(root, SETUPS, ignored), firstFitting(root, CHECKS, ignored)]);
  const environment = (!check || check.endsWith(' pytest')) && (await environmentToCopy(root, ignored, setup));
  if (environment) {
    return {
      setup: programOf(setup) in ENVIRONMENT_MARKS ? '' : setup,
      check: `${environment}/${PROGRAMS.folder}/python -m pytest`,
      copyFiles: [environment],
    };
  }
  const manager = /^(pnpm|yarn|bun) /.exec(setup)?.[1];
  return { setup, check: manager && check === 'npm test' ? `${manager} run test` : check, copyFiles: [] };
}

export async function suggestCommands({ git, prefix }: Repository): Promise<ProjectCommands> {
  const root = join(git.folder, prefix);
  const ignored = (await ignoredIn(git))
    .filter((path) => path.startsWith(prefix))
    .map((path) => path.slice(prefix.length));
  const { setup, check, copyFiles } = await commandsFor(root, ignored);
  const submodules = await firstFitting(git.folder, [SUBMODULES], []);
  return {
    setup: [submodules, setup].filter(Boolean).join(' && '),
    check,
    copyFiles: [
      ...copyFiles,
      ...ignored.filter((path) => /(^|\/)\.env(\.[^/]+)?$/.test(path) && !copyFiles.includes(path)),
    ],
  };
}

export class CommandChoice {
  constructor(private readonly context: RepositoryContext) {}

  /**
   * If no commands are set and Muster has some to suggest, this waits for the user's answer. Only a member passes
   * `onAsked`.
   */
  async decide(onAsked?: () => void): Promise<ProjectCommands> {
    const { context } = this;
    // An offer is withdrawn together with its goal, and must then be made again.
    while (!context.settings.projectCommands && context.state.isolation === 'worktree') {
      await this.offer({ isForMember: onAsked !== undefined });
      if (!context.state.offeredCommands) break;
      onAsked?.();
      await context.team.until(() => !context.state.offeredCommands, context.signal);
    }
    return context.settings.projectCommands ?? NO_COMMANDS;
  }

  /**
   * Asks the user, and does not wait for the answer. Where the project's files suggest nothing, only the sandbox is left
   * to ask about, which can wait until a member wants to run a command.
   */
  async offer({
    isWanted = () => true,
    isForMember,
  }: {
    isWanted?: () => boolean;
    isForMember?: boolean;
  }): Promise<void> {
    const { context } = this;
    const suggested = await suggestCommands(await context.repository());
    const isBare = namesNothing(suggested);
    const { offersSandbox, permissions } = context.settings;
    if (isBare && !(offersSandbox && isForMember && openGoal(context.state))) return;
    // The question says whether there is a sandbox here.
    const hasSandbox = (offersSandbox || permissions === 'sandbox') && (await canSandbox(context.team, context.ports));
    if (isBare && !hasSandbox) return;
    await context.commit((change) => {
      const isOpen = !context.settings.projectCommands && (!isBare || context.settings.offersSandbox);
      if (!change.state.offeredCommands && isOpen && isWanted())
        change.emit({ type: 'recipe-offered', recipe: suggested });
    });
  }
}
