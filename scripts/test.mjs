// `npm test`: every check, quickest first. `npm test -- <arguments>` runs only vitest, with those arguments.
import { join } from 'node:path';
import { ensureAgentClis } from './agent-clis.mjs';
import { ensureMultiplexers } from './multiplexers.mjs';
import { ensureChromium, ensureCodeServer, ensurePackages, explain, runProgram } from './prerequisites.mjs';
import { root } from './project.mjs';

const PROGRAMS = {
  prettier: 'prettier/bin/prettier.cjs',
  eslint: 'eslint/bin/eslint.js',
  tsc: 'typescript/bin/tsc',
  vitest: 'vitest/vitest.mjs',
};

function check(name, ...args) {
  console.log(`\n> ${[name, ...args].join(' ')}`);
  const { status } = runProgram(process.execPath, [join(root, 'node_modules', PROGRAMS[name]), ...args]);
  if (status !== 0) process.exit(status ?? 1);
}

const chosen = process.argv.slice(2);
try {
  ensurePackages();
  if (chosen.length > 0) {
    check('vitest', 'run', ...chosen);
  } else {
    check('prettier', '--check', '.');
    check('eslint', '--max-warnings', '0', '.');
    check('tsc');
    check('tsc', '-p', 'webview');
    check('vitest', 'run', '--project', 'unit', '--project', 'crash');
    // Last, so that a machine which cannot have these still runs all the rest.
    ensureCodeServer();
    ensureChromium();
    ensureAgentClis();
    ensureMultiplexers();
    check('vitest', 'run', '--project', 'editor', '--project', 'agents');
  }
} catch (error) {
  explain(error);
}
