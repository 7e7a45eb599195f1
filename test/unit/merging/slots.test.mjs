import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { filesOf } from '../../support/repository.mjs';
import { scratchFolder } from '../../support/rig.mjs';

test('claiming a path for a worktree fails at once when no file can be written, and leaves no claim', () => {
  const [home, repository] = [scratchFolder(), scratchFolder()];
  const outfile = join(scratchFolder(), 'slots.cjs');
  buildSync({ entryPoints: ['src/engine/integration/worktrees/slots.ts'], bundle: true, platform: 'node', outfile });
  const program = `const [, slots, ...folders] = process.argv;
    require(slots).claimSlot(...folders, 'team', 'ann').catch(({ code }) => console.log(code))`;
  // At this limit, as on a full disk, a file can be made but takes no bytes.
  const limited = ['-c', 'ulimit -f 0; exec "$@"', 'bash', process.execPath, '-e', program, outfile, home, repository];

  expect(execFileSync('bash', limited, { encoding: 'utf8', timeout: 20_000 })).toBe('EFBIG\n');
  expect(filesOf(home)).toEqual({});
});
