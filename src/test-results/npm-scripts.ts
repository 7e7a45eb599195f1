// One check may run a script in each of several npm workspaces, whose tests may have the same names.
import { countOf, nameOf, type TestRun } from './test-run';

/** Npm prints "> name@1.0.0 test", or "> test" for a package without a version, and then "> the command". */
const BANNER = /^> (?:(\S+)@\S+ )?[\w:.-]+$/;
const SCRIPT_FAILED = /^npm (error|ERR!) Lifecycle script /;

/** Reads each script's output by itself. Where several packages have tests, each name begins with its package's. */
export function readEachScript(lines: string[], read: (lines: string[]) => TestRun[]): TestRun[] {
  const starts = lines.flatMap((line, at) =>
    BANNER.test(line) && !lines[at - 1] && lines[at + 1]?.startsWith('> ') ? [at] : [],
  );
  const scripts = [0, ...starts].map((start, at) => {
    const output = lines.slice(start, starts[at]);
    const runs = read(output);
    const isUnexplained =
      output.some((line) => SCRIPT_FAILED.test(line)) && runs.every(({ tests }) => countOf(tests, 'failed') === 0);
    return { owner: BANNER.exec(output[0] ?? '')?.[1], runs, isUnexplained };
  });
  const owners = new Set(scripts.filter(({ runs }) => runs.length > 0).map(({ owner }) => owner));
  const areExplained = !scripts.some(({ isUnexplained }) => isUnexplained);
  return scripts.flatMap(({ owner, runs }) => {
    const inPackage = (name: string): string => (owners.size > 1 ? nameOf(owner, name) : name);
    return runs.map((run) => ({
      ...run,
      tests: run.tests.map(({ name, outcome }) => ({ name: inPackage(name), outcome })),
      countedFiles: run.countedFiles?.map(inPackage),
      isComplete: run.isComplete && areExplained,
    }));
  });
}
