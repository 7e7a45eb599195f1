// The kernel lets root write its settings in /proc from any namespace, and some of them name programs that it runs
// outside. bubblewrap leaves /proc/sys open, and the library has no option for a mount on top of its /proc.
import { readdirSync } from 'node:fs';
import { system } from '../platform/traits';

const NEW_PROC = ' --proc /proc ';

/** Everything in /proc except the processes' folders and the links that lead into them. */
const kernelFiles = (): string[] =>
  readdirSync('/proc', { withFileTypes: true })
    .filter((entry) => /^[a-z][\w.-]*$/i.test(entry.name) && !entry.isSymbolicLink())
    .map(({ name }) => `/proc/${name}`);

/** `line` is the bubblewrap command that the library has built. Only root could write these files anyway. */
export function withKernelFilesReadOnly(line: string): string {
  if (system.sandbox !== 'bubblewrap' || process.geteuid?.() !== 0) return line;
  // Search from the end, because a path earlier in the line could contain the same text.
  const at = line.lastIndexOf(NEW_PROC);
  if (at < 0) throw new Error("The kernel's settings in /proc cannot be protected from root.");
  const mounts = kernelFiles().map((path) => `--ro-bind-try ${path} ${path} `);
  return line.slice(0, at) + NEW_PROC + mounts.join('') + line.slice(at + NEW_PROC.length);
}
