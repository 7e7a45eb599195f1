// The GitHub Actions workflow cannot be run from here, so this checks what can be known without running it.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { ensureFromConda, GET_CONDA } from '../../scripts/conda.mjs';
import { cache, Missing } from '../../scripts/prerequisites.mjs';
import { root } from '../../scripts/project.mjs';

const ACTIONLINT = '1.7.12';
const prefix = join(cache, `actionlint-${ACTIONLINT}`);

const source = readFileSync(join(root, '.github/workflows/test.yml'), 'utf8');
const workflow = parse(source);
const steps = Object.values(workflow.jobs).flatMap((job) => job.steps);

beforeAll(() => {
  if (!ensureFromConda(prefix, 'actionlint', ACTIONLINT))
    throw new Missing(`This test needs actionlint: ${GET_CONDA}.`);
});

/** shellcheck and pyflakes are turned off, so that the result does not depend on whether this machine has them. */
function actionlint(args, input) {
  const options = { cwd: root, encoding: 'utf8', input };
  const run = spawnSync(join(prefix, 'bin/actionlint'), ['-oneline', '-shellcheck=', '-pyflakes=', ...args], options);
  return { status: run.status, output: run.stdout + run.stderr };
}

test('actionlint finds nothing wrong in any workflow', () => {
  expect(actionlint([])).toEqual({ status: 0, output: '' });
});

test.for([
  ['timeout-minutes:', 'timeout:', 'unexpected key "timeout"'],
  ['runs-on: ubuntu-24.04', 'runs-on: ubuntu-24', 'label "ubuntu-24" is unknown'],
  ['-- ${{ matrix.vscode }}', '-- ${{ matrix.version }}', 'property "version" is not defined'],
  ['contents: read', 'content: read', 'unknown permission scope "content"'],
])('actionlint fails if "%s" becomes "%s"', ([right, wrong, complaint]) => {
  expect(actionlint(['-'], source.replace(right, wrong))).toEqual({
    status: 1,
    output: expect.stringContaining(complaint),
  });
});

test('the workflow can only read the repository, and pins every action to a commit', () => {
  expect(workflow.permissions).toEqual({ contents: 'read' });
  expect(Object.values(workflow.jobs).filter((job) => job.permissions)).toEqual([]);
  const actions = steps.flatMap(({ uses }) => uses ?? []);
  expect(actions).not.toEqual([]);
  for (const action of actions) expect(action).toMatch(/^actions\/[\w-]+@[0-9a-f]{40}$/);
});

// Vitest takes a path as a filter, and would pass over one that matches nothing.
test('every script and test that the workflow names exists', () => {
  const commands = steps.flatMap(({ run }) => run ?? []).join('\n');
  const paths = commands.match(/(?<= )test\/\S+/g);
  expect(paths.filter((path) => !existsSync(join(root, path)))).toEqual([]);
  const { scripts } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  for (const name of commands.match(/(?<=npm run )\S+/g)) expect(scripts).toHaveProperty([name]);
});
