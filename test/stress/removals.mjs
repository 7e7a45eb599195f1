// Safeguards that are taken out of a bundle, one at a time, to show that the run notices. src has no switch for them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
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
    code: 'if (open.started) {',
    instead: 'if (false) {',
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
};

/** The file's text without the safeguard. Throws unless the code stands there exactly once. */
export function sourceWithout({ file, code, instead }) {
  const pieces = readFileSync(join(root, file), 'utf8').split(code);
  if (pieces.length === 2) return pieces.join(instead);
  throw new Error(`${file} has \`${code}\` ${pieces.length - 1} times, not once. Update test/stress/removals.mjs.`);
}

/** An esbuild plugin. */
export function removing(removal) {
  const contents = sourceWithout(removal);
  const target = join(root, removal.file);
  return {
    name: 'removal',
    setup: ({ onLoad }) =>
      onLoad({ filter: /\.ts$/ }, ({ path }) => (path === target ? { contents, loader: 'ts' } : undefined)),
  };
}
