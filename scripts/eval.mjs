// `npm run eval` bundles test/eval with the engine's source, and runs it.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ensurePackages } from './prerequisites.mjs';
import { root } from './project.mjs';

ensurePackages();
const { bundleForHost } = await import('./build.mjs');
const bundle = join(root, 'out/eval.cjs');
await bundleForHost(join(root, 'test/eval/main.mjs'), bundle);
await import(pathToFileURL(bundle).href);
