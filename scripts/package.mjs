// `npm run package` writes muster.vsix.
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';
import { build, buildCompanion } from './build.mjs';
import { isMain, root } from './project.mjs';

/** Writes `vsix` from what `fill` puts in an empty folder, so that it never holds the remains of another build. */
async function pack(vsix, fill) {
  const cwd = await mkdtemp(join(tmpdir(), 'muster-package-'));
  try {
    await fill(cwd);
    await createVSIX({
      cwd,
      packagePath: vsix,
      dependencies: false,
      allowMissingRepository: true,
      skipLicense: true,
      // With no repository to point them at, the README's links stay relative.
      rewriteRelativeLinks: false,
    });
    return vsix;
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

export const packageMuster = (vsix) =>
  pack(vsix, async (folder) => {
    const listed = await listFiles({ cwd: root, packageManager: PackageManager.None });
    for (const file of [...listed.filter((path) => !path.startsWith('dist/')), '.vscodeignore'])
      await cp(join(root, file), join(folder, file));
    await build({ outdir: join(folder, 'dist'), minify: true });
  });

export const packageCompanion = (source, vsix) => pack(vsix, (folder) => buildCompanion(source, folder));

if (isMain(import.meta)) await packageMuster(join(root, 'muster.vsix'));
