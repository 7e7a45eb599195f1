// The moments at which the host can be interrupted. They are seen at Node's own functions, which then do their real work.
import childProcess from 'node:child_process';
import fs from 'node:fs';

const WRITING = [
  'chmod',
  'copyFile',
  'link',
  'mkdir',
  'open',
  'rename',
  'rm',
  'rmdir',
  'symlink',
  'unlink',
  'writeFile',
];

function wrap(module, name, around) {
  const real = module[name];
  module[name] = (...args) => around(() => real(...args), args);
}

/**
 * Calls `onMoment` with `git` just before a git process starts, and with `write` just after a file in one of `folders`
 * has been made, changed or removed. A `rename` is a moment of its own kind too.
 */
export function watchMoments(folders, onMoment) {
  wrap(childProcess, 'spawn', (spawn, [program]) => {
    if (program === 'git') onMoment('git');
    return spawn();
  });

  const isWatched = (path) => folders.some((folder) => `${path}`.startsWith(`${folder}/`)) && !/\/\.git\b/.test(path);
  for (const name of WRITING) {
    const passing = (args) => (value) => {
      const isReading = name === 'open' && (args[1] ?? 'r') === 'r';
      if (isReading || !args.slice(0, 2).some(isWatched)) return value;
      onMoment('write');
      if (name === 'rename') onMoment('rename');
      return value;
    };
    wrap(fs.promises, name, (write, args) => write().then(passing(args)));
    wrap(fs, `${name}Sync`, (write, args) => passing(args)(write()));
  }
}
