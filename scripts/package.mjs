// `npm run package` writes muster.vsix.
import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';
import { build, buildCompanion } from './build.mjs';
import { isMain, root } from './project.mjs';

const { repository } = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));

/** An extension's page loads pictures only from the web. With no repository to point them at, they would show as broken. */
async function dropPictures(readme) {
  await writeFile(readme, (await readFile(readme, 'utf8')).replace(/^!\[.*\)\r?\n/gm, ''));
}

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
      rewriteRelativeLinks: repository !== undefined,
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
    if (!repository) await dropPictures(join(folder, 'README.md'));
    await build({ outdir: join(folder, 'dist'), minify: true });
  });

export const packageCompanion = (source, vsix) => pack(vsix, (folder) => buildCompanion(source, folder));

if (isMain(import.meta)) await packageMuster(join(root, 'muster.vsix'));
