// Stores the public surface of this version: `node test/unit/surface/record.mjs`. It never replaces a stored one.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { bundleForHost } from '../../../scripts/build.mjs';
import { root } from '../../../scripts/project.mjs';

const bundle = join(root, 'out/surface.cjs');
await bundleForHost(join(import.meta.dirname, 'promises.mjs'), bundle, { packages: 'external' });
const sentences = await createRequire(import.meta.url)(bundle).promises(root);

const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const folder = join(import.meta.dirname, version.replace(/\.\d+$/, ''));
mkdirSync(folder);
writeFileSync(join(folder, 'promises.txt'), `${[...new Set(sentences)].join('\n')}\n`);
copyFileSync(join(root, 'src/api/muster.d.ts'), join(folder, 'muster.d.ts'));
