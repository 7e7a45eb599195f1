// `npm run eval` bundles test/eval with the engine's source, and runs it.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ensurePackages } from './prerequisites.mjs';
import { root } from './project.mjs';

ensurePackages();
const { buildPrograms, bundleForHost } = await import('./build.mjs');
const dist = join(root, 'out/eval-dist');
await buildPrograms(dist, /^sandbox/);
await bundleForHost(join(root, 'test/eval/main.mjs'), join(dist, 'eval.cjs'));
await import(pathToFileURL(join(dist, 'eval.cjs')).href);
