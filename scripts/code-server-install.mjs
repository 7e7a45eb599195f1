// Installs the pinned code-server: from conda-forge where there is a conda, and otherwise from its makers' release.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { installArchive } from './archive.mjs';
import { ensureFromConda } from './conda.mjs';
import { cache, Missing } from './prerequisites.mjs';

const VERSION = '4.114.0';

/**
 * The archives of code-server's GitHub release, by Node's name for the platform. Its release process writes
 * no checksum file, so each SHA-256 is the one that conda-forge's package of this version was built from. They are in
 * that package's `info/recipe/recipe.yaml`. The Linux archives of this version need glibc 2.34.
 */
const ARCHIVES = {
  'linux-x64': ['linux-amd64', '97e4e828e2252ec261b6cb427eb6f1cd16196aea4ca346d6d2d1a34c9c246d86'],
  'linux-arm64': ['linux-arm64', 'ea917040a25881503ad314700b946f76b3bce9110c350b1f1cbbba6b8433ad47'],
  'darwin-arm64': ['macos-arm64', '9a5616e7d1fded15dd76e00dd80aa31984078f36ef09e95e216d85ab3e8bcbc8'],
  // conda-forge has no package for Intel Macs, so no checksum is known for this one.
  'darwin-x64': ['macos-amd64'],
};

/** Gives `{ url, sha256 }`, or nothing for a platform that has no archive. */
export function releaseFor({ platform, arch }) {
  const [name, sha256] = ARCHIVES[`${platform}-${arch}`] ?? [];
  const releases = 'https://github.com/coder/code-server/releases/download';
  return name && { url: `${releases}/v${VERSION}/code-server-${VERSION}-${name}.tar.gz`, sha256 };
}

export function noBuildFor({ platform, arch }) {
  const inWsl = platform === 'win32' ? ', or run this command in WSL (`wsl --install`)' : '';
  return new Missing(
    `code-server ${VERSION} is not available for ${platform === 'win32' ? 'Windows' : `${platform} on ${arch}`}. ` +
      `Install VS Code (https://code.visualstudio.com) with \`code\` on your PATH and run \`npm start\`${inWsl}. ` +
      'To see the tour in this terminal instead, run `npm start -- --command`.',
  );
}

/** Gives the command that starts code-server. conda-forge's wrapper would take whichever Node is on PATH. */
export function ensureCodeServer(release = releaseFor(process)) {
  if (!release) throw noBuildFor(process);
  const [prefix, unpacked] = [join(cache, `code-server-${VERSION}`), join(cache, `code-server-${VERSION}-release`)];
  if (!existsSync(unpacked)) {
    if (ensureFromConda(prefix, 'code-server', VERSION))
      return [join(prefix, 'bin/node'), join(prefix, 'share/code-server/out/node/entry.js')];
    console.log(`Downloading ${release.url} into ${unpacked}...`);
    installArchive(release, unpacked);
  }
  return [join(unpacked, 'lib/node'), join(unpacked, 'out/node/entry.js')];
}
