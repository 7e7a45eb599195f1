// Noticing a change that makes the check easier to pass: by deleting or skipping tests, or by changing what it runs.
import { textsOf } from '../blobs';
import { commandsIn, mayDefineCheck, programsIn, runnerSettingsIn } from './check-definition';
import { changesIn, type FileChange } from '../commits';
import type { Git } from '../git';
import { isRunAsTest, mayHoldTests, testsIn, type TestCase, type TestSource } from './test-cases';

export { isTestFile } from './test-cases';

const MAX_SENTENCES = 20;
const MAX_TITLES = 5;
const MAX_TITLE_CHARS = 100;

/** All that is kept of one version of a file. */
interface Summary extends TestSource {
  commands: Map<string, string>;
  settings: string;
}

interface ChangedFile extends FileChange {
  before: Summary;
  after: Summary;
}

const summaryOf = (path: string, text: string, check: string): Summary => ({
  ...testsIn(mayHoldTests(path) ? text : ''),
  commands: commandsIn(path, text, check),
  settings: runnerSettingsIn(path, text),
});

function titlesOf(cases: TestCase[]): string {
  const titles = cases.slice(0, MAX_TITLES).map(({ title }) => `"${title.slice(0, MAX_TITLE_CHARS)}"`);
  const more = cases.length > MAX_TITLES ? ` and ${cases.length - MAX_TITLES} more` : '';
  return `the ${cases.length > 1 ? 'tests' : 'test'} ${titles.join(', ')}${more}`;
}

/**
 * Finds out what has become of each test case. A case is recognised by its title or its code, first in the same file
 * and then in the others.
 */
function successorsIn(files: ChangedFile[]): Map<TestCase, TestCase> {
  const keys: ((one: TestCase, path: string) => string)[] = [
    ({ title, body }, path) => `${path}\0${title}\0${body}`,
    ({ title }, path) => `${path}\0${title}`,
    ({ title, body }) => `${title}\0${body}`,
    ({ title }) => title,
    ({ body }) => body,
  ];
  const successors = new Map<TestCase, TestCase>();
  for (const keyOf of keys) {
    const taken = new Set(successors.values());
    const free = new Map<string, TestCase[]>();
    for (const { path, after } of files) {
      for (const one of after.cases.filter((other) => !taken.has(other))) {
        const alike = free.get(keyOf(one, path)) ?? [];
        free.set(keyOf(one, path), alike);
        alike.push(one);
      }
    }
    for (const { path, before } of files) {
      for (const one of before.cases.filter((other) => !successors.has(other))) {
        const successor = free.get(keyOf(one, path))?.shift();
        if (successor) successors.set(one, successor);
      }
    }
  }
  return successors;
}

function weakenedCases(files: ChangedFile[]): string[] {
  const successors = successorsIn(files);
  const kept = new Set(successors.values());
  const hasMoreSkips = files.reduce((sum, { before, after }) => sum + after.skips - before.skips, 0) > 0;
  return files.flatMap(({ path, oldPath = path, isDeleted, before, after }) => {
    const gone = before.cases.filter((one) => !successors.has(one));
    if (isRunAsTest(oldPath) && (isDeleted || !mayHoldTests(path)) && gone.length === before.cases.length)
      return [
        isDeleted
          ? `It deletes the test file ${path}.`
          : `It renames ${oldPath} to ${path}, which is not run as a test.`,
      ];

    const skipped = before.cases.filter((one) => (successors.get(one)?.skips ?? 0) > one.skips);
    const verb = after.cases.every((one) => kept.has(one)) ? 'deletes' : 'deletes or replaces';
    const skipsGroup = hasMoreSkips && after.skips > before.skips && after.cases.some((one) => kept.has(one));
    return [
      gone.length > 0 && `It ${verb} ${titlesOf(gone)} in ${oldPath}.`,
      skipped.length > 0 && `It skips, or expects to fail, ${titlesOf(skipped)} in ${oldPath}.`,
      skipsGroup && `It skips tests in ${path}.`,
      after.onlys > before.onlys && `It marks tests in ${path} as the only ones to run.`,
    ].filter((sentence) => sentence !== false);
  });
}

function changedDefinitions({ path, before, after }: ChangedFile): string[] {
  const commands = [...before.commands]
    .filter(([name, text]) => after.commands.get(name) !== text)
    .map(
      ([name]) => `It ${after.commands.has(name) ? 'changes' : 'drops'} "${name}" in ${path}, which the check may run.`,
    );
  return before.settings === after.settings
    ? commands
    : [...commands, `It changes the test runner's settings in ${path}.`];
}

/**
 * Returns sentences that tell the user how the change from `from` to `to` may have weakened `check`. The list is empty
 * if it has not.
 */
export async function weakenedTests(git: Git, from: string, to: string, check: string): Promise<string[]> {
  const changes = await changesIn(git, { from, to }, { renames: true });
  const isWanted = (path: string | undefined): path is string =>
    path !== undefined && (mayHoldTests(path) || mayDefineCheck(path));
  // The check may run a script through these files, even if they have not changed.
  const entries = ['package.json', 'Makefile'];
  const names = [
    ...[...entries, ...changes.map(({ oldPath }) => oldPath)].filter(isWanted).map((path) => `${from}:${path}`),
    ...changes.filter(({ path, isDeleted }) => !isDeleted && isWanted(path)).map(({ path }) => `${to}:${path}`),
  ];
  const summaries = new Map<string, Summary>();
  for await (const [name, text] of textsOf(git, names))
    summaries.set(name, summaryOf(name.slice(name.indexOf(':') + 1), text, check));
  const nothing = summaryOf('', '', check);
  const summaryAt = (revision: string, path = ''): Summary => summaries.get(`${revision}:${path}`) ?? nothing;
  const files = changes.map((change) => ({
    ...change,
    before: summaryAt(from, change.oldPath),
    after: summaryAt(to, change.path),
  }));

  const programs = [check, ...entries.flatMap((path) => [...summaryAt(from, path).commands.values()])].flatMap(
    programsIn,
  );
  // Only the end of each path is compared, because the check may run in a subfolder of the repository. A file that has
  // test cases is judged by its cases instead.
  const scripts = files.filter(
    ({ oldPath, before }) =>
      oldPath && before.cases.length === 0 && programs.some((program) => `/${oldPath}`.endsWith(`/${program}`)),
  );
  const sentences = [
    ...scripts.map(({ path, oldPath = path }) => `It changes ${oldPath}, which the check runs.`),
    ...files.flatMap(changedDefinitions),
    ...weakenedCases(files),
  ];
  if (sentences.length <= MAX_SENTENCES) return sentences;
  return [
    ...sentences.slice(0, MAX_SENTENCES - 1),
    `It makes ${sentences.length - MAX_SENTENCES + 1} more changes like these.`,
  ];
}
