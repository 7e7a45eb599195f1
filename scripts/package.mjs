// `npm run package` writes muster.vsix.
import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';
import { build, buildCompanion } from './build.mjs';
import { withoutRelativeLinks } from './extension-page.mjs';
import { NOTICES_FILE, thirdPartyNotices } from './notices.mjs';
import { isMain, root } from './project.mjs';

const { repository } = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));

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
    // With a repository, vsce points the links and pictures at it.
    for (const page of repository ? [] : ['README.md', 'CHANGELOG.md'])
      await writeFile(join(folder, page), withoutRelativeLinks(await readFile(join(folder, page), 'utf8')));
    const shipped = await build({ outdir: join(folder, 'dist'), minify: true });
    await writeFile(join(folder, NOTICES_FILE), thirdPartyNotices(shipped));
  });

export const packageCompanion = (source, vsix) => pack(vsix, (folder) => buildCompanion(source, folder));

if (isMain(import.meta)) await packageMuster(join(root, 'muster.vsix'));
