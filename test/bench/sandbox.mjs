// What the sandbox adds to a command, on the bundles as they ship.
import { execFile } from 'node:child_process';
import { mkdir } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from '../../scripts/build.mjs';
import { ensureSandboxPrograms } from '../../scripts/prerequisites.mjs';
import { ratio, rounded } from './figures.mjs';
import { inTurn, median, timed } from './timing.mjs';

const ROUNDS = 21;
const FIRST_ROUNDS = 5;

/**
 * A member's sandbox is reused, so the figure is for the commands after its first. The detail gives the first one's
 * time.
 */
export async function sandbox({ scratch }) {
  ensureSandboxPrograms();
  const [dist, worktree] = [join(scratch, 'dist'), join(scratch, 'worktree')];
  await Promise.all([build({ outdir: dist, minify: true }), mkdir(worktree)]);
  const { LastingSandbox } = createRequire(import.meta.url)(join(dist, 'sandboxes.lazy.js'));
  const around = {
    runtime: { dist, node: process.execPath },
    workspace: { root: worktree, home: homedir(), shell: {} },
    worktreeFolder: () => scratch,
    ownFolders: async () => [],
  };
  const lasting = new LastingSandbox(around, () => ({ worktree, writable: true, caches: 'members' }));
  const sandboxed = timed(async () => {
    const { succeeded, report } = await lasting.start('true', { cwd: worktree, signal: new AbortController().signal })
      .done;
    if (!succeeded) throw new Error(report);
  });
  const node = timed(() => promisify(execFile)(process.execPath, ['-e', '0']));

  const { first } = await inTurn(FIRST_ROUNDS, { first: () => lasting.close().then(sandboxed) });
  const times = await inTurn(ROUNDS, { sandboxed, node });
  await lasting.close();
  const { value, detail } = ratio(median(times.sandboxed), median(times.node), 'ms');
  const atFirst = `${rounded(median(first))} ms, or ${rounded(median(first) / median(times.node))} times`;
  return { sandbox: { value, detail: `${detail}; the first command, which starts the sandbox, takes ${atFirst}` } };
}
