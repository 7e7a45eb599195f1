// One check may run a script in each package of an npm or pnpm workspace, whose tests may have the same names.
import { countOf, nameOf, type TestRun } from './test-run';

/** "> name@1.0.0 test", or "> test" for a package without a version, comes before "> the command". Pnpm adds the folder. */
const BANNER = /^> (?:(\S+)@\S+ [\w:.-]+(?: .+)?|[\w:.-]+)$/;
/** Where pnpm runs scripts at once, it prints "folder test$ the command", and begins their lines with "folder test: ". */
const PARALLEL_START = /^((\S+) [\w:.-]+)\$ /;
const SCRIPT_FAILED = /^npm (error|ERR!) Lifecycle script |^Failed$/;
const STOPPED = /^\W*ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL\b/;
/** The command of a script such as "jest && eslint .", whose failing tests keep the rest of it from running. */
const GOES_ON_AFTER_TESTS = /^(>|\S+ \S+\$) .*\b(tests?|jest|vitest|pytest|tape?)\b.*&&/;

interface Script {
  /** Its package. */
  owner?: string;
  output: string[];
}

function scriptsIn(lines: string[]): Script[] {
  let current: Script = { output: [] };
  const scripts = [current];
  const byPrefix = new Map<string, Script>();
  for (const [at, line] of lines.entries()) {
    const [, prefix, folder] = PARALLEL_START.exec(line) ?? [];
    const [, linePrefix = '', rest = ''] = /^(\S+ \S+):(?: (.*))?$/.exec(line) ?? [];
    const parallel = byPrefix.get(linePrefix);
    if (parallel) {
      parallel.output.push(rest);
    } else if (prefix !== undefined) {
      const script = { owner: folder, output: [] };
      byPrefix.set(prefix, script);
      scripts.push(script);
    } else if (BANNER.test(line) && !lines[at - 1] && lines[at + 1]?.startsWith('> ')) {
      current = { owner: BANNER.exec(line)?.[1], output: [] };
      scripts.push(current);
    } else {
      current.output.push(line);
    }
  }
  return scripts;
}

/** Reads each script's output by itself. Where several packages have tests, each name begins with its package's. */
export function readEachScript(lines: string[], read: (lines: string[]) => TestRun[]): TestRun[] {
  const scripts = scriptsIn(lines).map((script) => ({ ...script, runs: read(script.output) }));
  const owners = new Set(scripts.filter(({ runs }) => runs.length > 0).map(({ owner }) => owner));
  const isAllTold =
    !lines.some((line) => STOPPED.test(line) || GOES_ON_AFTER_TESTS.test(line)) &&
    scripts.every(
      ({ output, runs }) =>
        runs.some(({ tests }) => countOf(tests, 'failed') > 0) || !output.some((line) => SCRIPT_FAILED.test(line)),
    );
  return scripts.flatMap(({ owner, runs }) => {
    const inPackage = (name: string): string => (owners.size > 1 ? nameOf(owner, name) : name);
    return runs.map((run) => ({
      ...run,
      tests: run.tests.map(({ name, outcome }) => ({ name: inPackage(name), outcome })),
      countedFiles: run.countedFiles?.map(inPackage),
      isComplete: run.isComplete && isAllTold,
    }));
  });
}
