// Turns the system's errors into messages that a model can act on.
import { mayBeHeld } from '../platform/files';
import { WorkspaceError } from './workspace';

type Advice = [WorkspaceError['code'], string];

const full: Advice = ['LIMIT', 'the disk is full. Nothing was changed. Ask the user to free space, then try again.'];
const denied: Advice = ['NOT_ALLOWED', 'permission is denied. Ask the user to grant it, or leave it alone.'];
const held: Advice = [
  'NOT_ALLOWED',
  'another program has it open, or permission is denied. Stop any command of yours that uses it, and try again. If that fails, tell the user.',
];
const underFile: Advice = ['INVALID_ARGUMENT', 'a part of that path is a file, not a folder. Choose another path.'];

const ADVICE: Record<string, Advice> = {
  ENOSPC: full,
  EDQUOT: full,
  EFBIG: ['LIMIT', 'the system allows no file that large. Nothing was changed. Split it into smaller files.'],
  EACCES: denied,
  EPERM: denied,
  EROFS: ['NOT_ALLOWED', 'the disk is read-only. Tell the user.'],
  EBUSY: ['NOT_ALLOWED', 'another program has it locked. Try again later, or ask the user to close it.'],
  EXDEV: ['NOT_ALLOWED', 'the two paths are on different disks. Use a command.'],
  EEXIST: underFile,
  ENOTDIR: underFile,
  ENOENT: ['NOT_FOUND', 'it is no longer there. Use list_files to see what is.'],
  ELOOP: ['INVALID_ARGUMENT', 'its links lead in a circle. Choose another path.'],
  ENAMETOOLONG: ['INVALID_ARGUMENT', 'the name is too long. Choose a shorter one.'],
  ERR_INVALID_ARG_VALUE: ['INVALID_ARGUMENT', 'it holds a null character. Leave that out.'],
};

/**
 * Makes a handler for `catch`. `attempt` follows the words "Could not", as in `read src/cli.js`. Unknown errors are
 * thrown unchanged.
 */
export const explainFailure =
  (attempt: string, platform?: NodeJS.Platform) =>
  (error: unknown): never => {
    const code = error instanceof Error && 'code' in error ? String(error.code) : '';
    const advice = mayBeHeld(error, platform) ? held : ADVICE[code];
    throw advice ? new WorkspaceError(advice[0], `Could not ${attempt}: ${advice[1]}`) : error;
  };
