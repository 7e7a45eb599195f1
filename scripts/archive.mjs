// Downloads a program's `.tar.gz` and unpacks it. curl does the download, because it obeys the user's proxy settings.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ensureProgram, Missing, runProgram } from './prerequisites.mjs';

/** Gives up on a server that has sent next to nothing for a minute. */
const CURL = ['--fail', '--location', '--silent', '--show-error', '--speed-time', '60', '--speed-limit', '100'];

function run(failure, program, args) {
  const { status, signal, stderr } = runProgram(program, args, { stdio: 'pipe' });
  if (status !== 0) throw new Missing(`${failure} (${stderr.trim().split('\n')[0] || signal}). Please try again.`);
}

/**
 * Makes `folder` from the one folder in the archive. It appears whole or not at all.
 * With no `sha256`, only HTTPS vouches for the file, and gzip's own checksum finds damage.
 */
export function installArchive({ url, sha256 }, folder) {
  for (const name of ['curl', 'tar']) ensureProgram(name);
  mkdirSync(dirname(folder), { recursive: true });
  const draft = mkdtempSync(`${folder}-draft-`);
  const [archive, unpacked] = [join(draft, 'archive.tar.gz'), join(draft, 'unpacked')];
  // Ctrl+C ends curl or tar. This process waits for that, so that it can remove the draft.
  const wait = () => undefined;
  process.on('SIGINT', wait);
  try {
    run(`${url} could not be downloaded`, 'curl', [...CURL, '--output', archive, url]);
    const actual = createHash('sha256').update(readFileSync(archive)).digest('hex');
    if (sha256 && actual !== sha256)
      throw new Missing(`${url} was not installed, because its SHA-256 checksum is ${actual} and should be ${sha256}.`);
    mkdirSync(unpacked);
    run(`${url} could not be unpacked`, 'tar', ['-xzf', archive, '-C', unpacked, '--strip-components=1']);
    // Another process may have finished the same install meanwhile.
    if (!existsSync(folder)) renameSync(unpacked, folder);
  } finally {
    process.off('SIGINT', wait);
    rmSync(draft, { recursive: true, force: true });
  }
}
