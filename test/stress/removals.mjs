// Safeguards that are taken out of a bundle, one at a time, to show that the run notices. src has no switch for them.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { root } from '../../scripts/project.mjs';

/** Each replaces `code` in `file`. The part named in `caughtBy` must then fail, with a message that fits `as`. */
export const REMOVALS = {
  sync: {
    file: 'src/journal/writer.ts',
    code: 'await this.file.datasync();',
    instead: '',
    caughtBy: 'disk-faults',
    as: /^lost/,
  },
  fence: {
    file: 'src/journal/writer.ts',
    code: 'if (this.isFenced()) throw new Fenced();',
    instead: '',
    caughtBy: 'contention',
    as: /^(lost|reordered|history changed)/,
  },
  link: {
    file: 'src/journal/chain.ts',
    code: 'wanted?.length ?? ',
    instead: '',
    caughtBy: 'cuts',
    as: /^damaged/,
  },
  'duplicate-check': {
    file: 'src/journal/reader.ts',
    code: 'next?.seq !== nextSeq',
    instead: '!next',
    caughtBy: 'corruption',
    as: /^doubled/,
  },
  'folder-sync': {
    file: 'src/journal/claim.ts',
    code: 'await disk.syncFolder(folder);',
    instead: '',
    caughtBy: 'disk-faults',
    as: /^lost/,
  },
  'predecessor-sync': {
    file: 'src/journal/claim.ts',
    code: 'if (last) await disk.syncFile(last.file);',
    instead: '',
    caughtBy: 'simulations',
    as: /^damaged/,
  },
  'started-check': {
    file: 'src/hosts/model-session/turn.ts',
    code: 'first.started ? OUTCOME_UNKNOWN',
    instead: 'false ? OUTCOME_UNKNOWN',
    caughtBy: 'kills',
    as: /^doubled/,
  },
  dispatch: {
    file: 'src/team/settle.ts',
    code: 'startReadyTasks(change);',
    instead: '',
    caughtBy: 'simulations',
    as: /^stuck/,
  },
  rename: {
    file: 'src/git/writing/finish-write.ts',
    code: 'changeAt(root, path, (file) => renameSync(source, file));',
    // Apply writes each file in its place first, as git does.
    instead: `const target = locate(root, path);
      if (String(source).startsWith(root + '/') && statOf(source).isFile()) {
        const args = ['-c', 'rm -f "$1" && cat "$0" > "$1"', String(source), String(target)];
        require('node:child_process').execFileSync('sh', args, { stdio: 'pipe' });
      }
      renameSync(source, target);`,
    caughtBy: 'repositories',
    as: /^user's file: .* is neither wholly old nor wholly new/,
    needsFullDisk: true,
  },
  'apply-recovery': {
    file: 'src/engine/integration/result/apply.ts',
    code: 'let written = await applier.write(application);',
    instead: `let written = { outcome: 'rolled-back', edited: [] };`,
    caughtBy: 'repositories',
    as: /^half written/,
  },
  'parent-check': {
    file: 'src/git/writing/stage-write.ts',
    code: 'await filesInTheWay(this.root, pathsOf(this.incoming), outgoing);',
    // A worktree's update removes what is in the way by its path alone.
    instead: `await (async (paths) => {
        for (const path of folder.startsWith(this.root + '/') ? [] : paths)
          if (!outgoing.has(path)) await rm(locate(this.root, path)).catch(() => {});
        return filesInTheWay(this.root, paths, outgoing);
      })(pathsOf(this.incoming));`,
    caughtBy: 'repositories',
    as: /^outside: changed in the folder/,
  },
  'update-recovery': {
    file: 'src/engine/integration/worktrees/worktree-sync.ts',
    code: 'await this.mover.finish();',
    // An update that was cut short counts as made.
    instead: `const { holder, moving } = worktree;
      if (moving)
        await this.context.commit(({ emit }) => emit({ type: 'worktree-moved', holder, from: moving.onto, task: moving.task }));`,
    caughtBy: 'repositories',
    as: /^(not its work|lost)/,
  },
};

/** The file's text without the safeguard. Throws unless the code stands there exactly once. */
function sourceWithout({ file, code, instead }) {
  const pieces = readFileSync(resolve(root, file), 'utf8').split(code);
  if (pieces.length === 2) return pieces.join(instead);
  throw new Error(`${file} has \`${code}\` ${pieces.length - 1} times, not once. Update test/stress/removals.mjs.`);
}

/** An esbuild plugin. */
export function removing(removal) {
  const contents = sourceWithout(removal);
  const target = resolve(root, removal.file);
  return {
    name: 'removal',
    setup: ({ onLoad }) =>
      onLoad({ filter: /\.ts$/ }, ({ path }) => (path === target ? { contents, loader: 'ts' } : undefined)),
  };
}
