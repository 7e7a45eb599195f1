// The file names and the file operations that Windows refuses.

const HELD = new Set<unknown>(['EPERM', 'EACCES', 'EBUSY']);

/** Whether the error may only mean that another program, such as a virus scanner, has the file open for a moment. */
export const mayBeHeld = (error: unknown, platform = process.platform): boolean =>
  platform === 'win32' && error instanceof Error && 'code' in error && HELD.has(error.code);

const DEVICE = /^(con|conin\$|conout\$|prn|aux|nul|com[1-9]|lpt\d) *(\.|$)/i;
const RESERVED_CHARACTER = /[<>:"|?*\p{Cc}]/u;

/**
 * Tells why the system does not allow a file at `path`, which is relative and uses `/`. Node can create such a file
 * on Windows, but git then leaves it out of every commit, and most programs cannot open it.
 */
export function whyNameIsRefused(path: string, platform = process.platform): string | undefined {
  if (platform !== 'win32') return undefined;
  for (const name of path.split('/')) {
    if (DEVICE.test(name)) return `Windows reserves the name ${JSON.stringify(name)} for a device`;
    if (RESERVED_CHARACTER.test(name)) return 'Windows allows no control character and none of < > : " | ? * in a name';
    if (/[. ]$/.test(name)) return 'Windows allows no dot or space at the end of a name';
  }
  return undefined;
}

/**
 * The value of `core.hooksPath` that turns git's hooks off. It is the path of a file, so no hook can exist under it.
 * The usual `/dev/null` is a relative path on Windows, where Git LFS would create that folder and put its hooks in it.
 */
export const NO_HOOKS = process.execPath;
