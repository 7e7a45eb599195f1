// The moments at which the host can be interrupted. They are detected by wrapping Node's own functions, which still do
// their real work.
import childProcess from 'node:child_process';
import fs from 'node:fs';

const WITH_SOURCE = ['copyFile', 'link', 'rename', 'symlink'];
const WRITING = [...WITH_SOURCE, 'chmod', 'mkdir', 'open', 'rm', 'rmdir', 'unlink', 'writeFile'];

const NOT_IN_PROJECT = /\.(git|state)\//;

/** On Linux, Muster names a file through the descriptor of its open folder. This gives the ordinary path. */
const ordinaryPath = (path) => String(path).replace(/^\/proc\/self\/fd\/\d+/, (folder) => fs.readlinkSync(folder));

const { O_RDWR, O_WRONLY } = fs.constants;
const onlyReads = (flags = 'r') => (typeof flags === 'number' ? !(flags & (O_RDWR | O_WRONLY)) : flags === 'r');

function wrap(module, name, around) {
  const real = module[name];
  module[name] = (...args) => around(() => real(...args), args);
}

/**
 * Calls `onMoment` with `git` just before a git process starts, and with `write` just after a file under one of `folders`
 * has been made, changed or removed. If that has replaced or removed a file of the project, it is also a `placing`.
 */
export function watchMoments(folders, onMoment) {
  wrap(childProcess, 'spawn', (spawn, [program]) => {
    if (program === 'git') onMoment('git');
    return spawn();
  });

  for (const name of WRITING) {
    const passing = (args) => (value) => {
      const target = ordinaryPath(args[WITH_SOURCE.includes(name) ? 1 : 0]);
      const isReading = name === 'open' && onlyReads(args[1]);
      if (isReading || !folders.some((folder) => target.startsWith(`${folder}/`))) return value;
      onMoment('write');
      if (['rename', 'unlink'].includes(name) && !NOT_IN_PROJECT.test(target)) onMoment('placing');
      return value;
    };
    wrap(fs.promises, name, (write, args) => write().then(passing(args)));
    wrap(fs, `${name}Sync`, (write, args) => passing(args)(write()));
  }
}
