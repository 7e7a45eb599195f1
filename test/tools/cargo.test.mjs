// Needs cargo.
import { execFileSync } from 'node:child_process';
import { afterEach, expect, test, vi } from 'vitest';
import { filesOf, initRepository } from '../support/repository.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { commands, openWorkshop, run } from '../unit/merging/workshop.mjs';

afterEach(() => vi.unstubAllEnvs());

test.for([
  ['CARGO_TARGET_DIR', (target) => vi.stubEnv('CARGO_TARGET_DIR', target)],
  [
    "Cargo's configuration",
    (target) => vi.stubEnv('CARGO_HOME', scratchFolder({ 'config.toml': `[build]\ntarget-dir = "${target}"\n` })),
  ],
])('a target folder that is shared through %s is not built in', async ([, share]) => {
  const target = scratchFolder();
  share(target);
  const root = scratchFolder({
    'Cargo.toml': '[package]\nname = "sums"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': '#[test]\nfn adds() { assert_eq!(1 + 1, 2); }\n',
  });
  const check = 'cargo test --offline --lib';
  execFileSync('bash', ['-c', check], { cwd: root, stdio: 'pipe' });
  const built = filesOf(target);
  expect(Object.keys(built)).not.toEqual([]);
  const shop = await openWorkshop({ root: initRepository(root), settings: { projectCommands: commands({ check }) } });

  expect((await shop.deliver('ann', run(`echo "// Sums." >> src/lib.rs; ${check}`))).verdict.outcome).toBe('passed');
  const breaking = run(`echo "#[test] fn breaks() { panic!() }" >> src/lib.rs`);
  expect((await shop.deliver('bob', breaking)).verdict.outcome).toBe('failed');
  expect(filesOf(target)).toEqual(built);
});
