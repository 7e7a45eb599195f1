// The files of one run of a suite inside an extension host. They are the same for desktop VS Code and for code-server.
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bundleForHost } from '../../../scripts/build.mjs';
import { buildTour, copySample } from '../../../scripts/tour.mjs';
import { PASSED_FILE } from './run-tests.mjs';

export const SUITE = join(import.meta.dirname, 'suite.mjs');

/**
 * Lays out the tour's project and extension with `suite` in a scratch folder, and calls `launch` to run an editor on them.
 * Gives the names of the tests that passed, and rejects unless the suite ran to its end.
 */
export async function withRunFolder(suite, launch) {
  // The name is short because the editor's socket is in this folder, and macOS limits a socket's path to 103 characters.
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'muster-')));
  try {
    const [project, extensionDevelopmentPath] = await Promise.all([copySample(folder), buildTour(folder)]);
    // The suite must be inside an extension's folder, or the editor cannot tell whose `vscode` it imports.
    const extensionTestsPath = join(extensionDevelopmentPath, 'suite.js');
    await bundleForHost(suite, extensionTestsPath);
    await launch({ folder, project, paths: { extensionDevelopmentPath, extensionTestsPath } });

    const passed = join(extensionDevelopmentPath, PASSED_FILE);
    if (!existsSync(passed)) throw new Error('The editor closed without an error, but before the suite had finished.');
    return JSON.parse(await readFile(passed, 'utf8'));
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}
