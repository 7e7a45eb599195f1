// `npm test` runs the main suite and `npm run test:full` every test, each quickest first.
// With `-- <arguments>`, either runs only vitest, with those arguments.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MAIN_ONLY, MAIN_TESTS } from './main-suite.mjs';
import { ensurePackages, explain, Missing } from './prerequisites.mjs';
import { root } from './project.mjs';

const PROGRAMS = {
  prettier: 'node_modules/prettier/bin/prettier.cjs',
  eslint: 'node_modules/eslint/bin/eslint.js',
  dpdm: 'node_modules/dpdm/lib/bin/dpdm.js',
  tsc: 'node_modules/typescript/bin/tsc',
  vitest: 'node_modules/vitest/vitest.mjs',
  install: 'scripts/test-programs.mjs',
};

/** Fails on a circle of imports. Those of types and lazy ones count too. */
const NO_CIRCLES = ['--no-tree', '--no-warning', '--no-progress', '--exit-code', 'circular:1'];

async function passes(name, ...args) {
  console.log(`\n> ${[name, ...args].join(' ')}`);
  const child = spawn(process.execPath, [join(root, PROGRAMS[name]), ...args], { cwd: root, stdio: 'inherit' });
  const [status] = await once(child, 'exit');
  return status === 0;
}

/** Vitest takes a path as a filter, and would pass over one that matches nothing. */
function ensureMainTests() {
  const gone = MAIN_TESTS.find((path) => !existsSync(join(root, path)));
  if (gone) throw new Missing(`${gone} does not exist: correct the list in scripts/main-suite.mjs.`);
}

/** ESLint takes as long as the others together, so it runs beside them. */
async function staticChecksPass() {
  const linted = passes('eslint', '--max-warnings', '0', '.');
  const othersPass =
    (await passes('prettier', '--check', '.')) &&
    (await passes('dpdm', ...NO_CIRCLES, '{src,webview}/**/*.{ts,tsx}')) &&
    (await passes('tsc')) &&
    (await passes('tsc', '-p', 'webview'));
  return (await linted) && othersPass;
}

async function suitePasses(isFull) {
  process.env[MAIN_ONLY] = isFull ? '0' : '1';
  const rest = isFull
    ? ['editor', 'agents', 'oldest-agents', 'tools', 'newest-editor'].flatMap((name) => ['--project', name])
    : ['--project', 'editor', '--project', 'agents', ...MAIN_TESTS];
  // Beside the checks that need none of it, so that a machine which cannot have these programs still runs those.
  const installed = passes('install');
  return (
    (await staticChecksPass()) &&
    (await passes('vitest', 'run', '--project', 'unit', '--project', 'command', '--project', 'crash')) &&
    // A second try also puts the reason for a failure at the end of the output.
    ((await installed) || (await passes('install'))) &&
    (await passes('vitest', 'run', ...rest))
  );
}

/** Many unit tests assume POSIX, and code-server has no build for Windows. */
function ensureSuiteCanRun() {
  if (process.platform !== 'win32') return;
  throw new Missing(
    'The whole suite does not run on Windows: run it in WSL (`wsl --install`), or run `npm run test:desktop` here.',
  );
}

const isFull = process.argv[2] === '--full';
const chosen = process.argv.slice(isFull ? 3 : 2);
try {
  if (chosen.length === 0) ensureSuiteCanRun();
  ensureMainTests();
  ensurePackages();
} catch (error) {
  explain(error);
}
const passed = await (chosen.length > 0 ? passes('vitest', 'run', ...chosen) : suitePasses(isFull));
process.exitCode = passed ? 0 : 1;
