// `npm test`: every check, quickest first. `npm test -- <arguments>` runs only vitest, with those arguments.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { ensurePackages, explain } from './prerequisites.mjs';
import { root } from './project.mjs';

const PROGRAMS = {
  prettier: 'node_modules/prettier/bin/prettier.cjs',
  eslint: 'node_modules/eslint/bin/eslint.js',
  tsc: 'node_modules/typescript/bin/tsc',
  vitest: 'node_modules/vitest/vitest.mjs',
  install: 'scripts/test-programs.mjs',
};

async function passes(name, ...args) {
  console.log(`\n> ${[name, ...args].join(' ')}`);
  const child = spawn(process.execPath, [join(root, PROGRAMS[name]), ...args], { cwd: root, stdio: 'inherit' });
  const [status] = await once(child, 'exit');
  return status === 0;
}

async function everythingPasses() {
  // Beside the checks that need none of it, so that a machine which cannot have these programs still runs those.
  const installed = passes('install');
  return (
    (await passes('prettier', '--check', '.')) &&
    (await passes('eslint', '--max-warnings', '0', '.')) &&
    (await passes('tsc')) &&
    (await passes('tsc', '-p', 'webview')) &&
    (await passes('vitest', 'run', '--project', 'unit', '--project', 'crash')) &&
    // A second try also puts the reason for a failure at the end of the output.
    ((await installed) || (await passes('install'))) &&
    (await passes('vitest', 'run', '--project', 'editor', '--project', 'agents'))
  );
}

try {
  ensurePackages();
} catch (error) {
  explain(error);
}
const chosen = process.argv.slice(2);
const passed = await (chosen.length > 0 ? passes('vitest', 'run', ...chosen) : everythingPasses());
process.exitCode = passed ? 0 : 1;
