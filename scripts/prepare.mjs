// npm runs this before it packs, and when it installs from a git URL. It builds the `muster` command into dist/.
import { join } from 'node:path';
import { ensurePackages, explain } from './prerequisites.mjs';
import { root } from './project.mjs';

try {
  ensurePackages();
} catch (error) {
  explain(error);
}
const { buildPrograms } = await import('./build.mjs');
await buildPrograms(join(root, 'dist'));
