// The queue with real test runners, on a project in which one test fails already. Needs cargo, python3 and a package index.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { root } from '../../scripts/project.mjs';
import { openProject, problemOf, rewrite } from '../unit/merging/checked-project.mjs';
import { run, write } from '../unit/merging/workshop.mjs';

let venv;
beforeAll(() => {
  venv = mkdtempSync(join(tmpdir(), 'muster-'));
  execFileSync('bash', ['-c', 'python3 -m venv . && bin/pip install pytest==8.3.4'], { cwd: venv, stdio: 'pipe' });
  return () => rmSync(venv, { recursive: true });
});

const crate = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;

/** Each gives the check, the file that holds the tests, one test that passes or not, and the other files. */
const RUNNERS = {
  pytest: () => [
    `${venv}/bin/pytest`,
    'test_sums.py',
    (name, passes) => `def test_${name}():\n    assert ${+passes}\n`,
    {},
  ],
  Vitest: () => [
    `node ${root}/node_modules/vitest/vitest.mjs --globals`,
    'sums.test.mjs',
    (name, passes) => `test('${name}', () => expect(${passes}).toBe(true));\n`,
    {},
  ],
  Cargo: () => [
    'cargo test --offline --no-fail-fast',
    'src/lib.rs',
    (name, passes) => `#[test]\nfn ${name}() { assert!(${passes}); }\n`,
    { 'Cargo.toml': crate('sums') },
  ],
};

test.for(Object.keys(RUNNERS))('%s: a new failure goes back, and removing that test is flagged', async (runner) => {
  const [check, path, testOf, others] = RUNNERS[runner]();
  const always = testOf('old', false) + testOf('kept', true);
  const files = { ...others, [path]: always + testOf('sound', true) };
  const shop = await openProject({ check }, { files, goal: 'the goal' });
  const old = [expect.stringMatching(/old$/)];
  expect((await problemOf(shop)).failingTests).toEqual(old);

  const { verdict } = await shop.deliver('bob', write('notes.txt', '1'));
  expect([verdict.outcome, verdict.oldFailures, verdict.flags]).toEqual(['unchecked', old, undefined]);
  await shop.deliver('ann', ...rewrite(path, always + testOf('sound', false)));
  expect(await shop.mailTo('ann')).toMatch(/\(new failures: [^,]*sound\)/);
  await shop.handIn('ann', 'task-2', ...rewrite(path, always));
  expect((await shop.judged('task-2')).verdict).toMatchObject({
    outcome: 'unchecked',
    flags: expect.arrayContaining([expect.stringContaining('1 test that passed before is removed')]),
  });
});

test('a crate that gains a dependency goes back until it has its lockfile', async () => {
  const check = 'cargo check --offline';
  const files = { '.gitignore': 'target/', 'Cargo.toml': crate('sums'), 'src/lib.rs': '' };
  const shop = await openProject(
    { check },
    { files: { ...files, 'dep/Cargo.toml': crate('dep'), 'dep/src/lib.rs': '' } },
  );
  await shop.deliver('bob', run(check));
  await shop.deliver('ann', ...rewrite('Cargo.toml', `${crate('sums')}[dependencies]\ndep = { path = "dep" }\n`));
  expect(await shop.mailTo('ann')).toContain('its lockfile is out of date: Cargo.lock');
  await shop.handIn('ann', 'task-2', run(check));

  expect((await shop.judged('task-2')).verdict.outcome).toBe('passed');
});
