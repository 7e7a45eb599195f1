// `npm run test:desktop` runs the suite in test/editor/in-host in desktop VS Code, with the packaged Muster installed.
// With `-- <version>` it takes that release instead of the newest: a number such as 1.120.0, `oldest` or `insiders`.
import { mkdir, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { runOnDesktop } from '../test/editor/in-host/desktop.mjs';
import { SUITE } from '../test/editor/in-host/run-folder.mjs';
import { packageMuster } from './package.mjs';
import { cache, explain, hasDisplay, Missing } from './prerequisites.mjs';
import { root } from './project.mjs';

async function oldestSupported() {
  const { engines } = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));
  return engines.vscode.replace('^', '');
}

async function ensureEditor(wanted) {
  if (!hasDisplay) throw new Missing('Desktop VS Code needs a display: run `xvfb-run -a npm run test:desktop`.');
  const version = wanted === 'oldest' ? await oldestSupported() : wanted;
  const cachePath = join(cache, 'vscode');
  // The library creates only the last folder of this path.
  await mkdir(cachePath, { recursive: true });
  return downloadAndUnzipVSCode({ version, cachePath }).catch((error) => {
    throw new Missing(`VS Code ${version} could not be downloaded from update.code.visualstudio.com: ${error}`);
  });
}

const executable = await ensureEditor(process.argv[2] ?? 'stable').catch(explain);
const folder = await mkdtemp(join(tmpdir(), 'muster-'));
try {
  const vsix = await packageMuster(join(folder, 'muster.vsix'));
  const passed = await runOnDesktop({ executable, vsix, suite: SUITE, logs: join(root, 'out/failures/desktop') });
  console.log(`All ${passed.length} tests passed in ${executable}.`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await rm(folder, { recursive: true, force: true });
}
