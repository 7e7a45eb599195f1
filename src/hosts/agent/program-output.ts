import type { Program } from '../../engine/ports/agent';
import { programPath } from '../../platform/programs';
import { system } from '../../platform/traits';

const TIMEOUT_MS = 60_000;

export interface ProgramOutput {
  /** Its standard output if it succeeded, and otherwise nothing. */
  answer: string;
  /** Both of its streams, or why it could not be started. */
  printed: string;
  succeeded: boolean;
}

/** What an agent's program prints when it is given `more` arguments. */
export async function outputOf({ command, args, env }: Program, more: string[], cwd?: string): Promise<ProgramOutput> {
  const { spawn } = await import('./spawn.lazy');
  return new Promise((resolve) => {
    const child = spawn(programPath(command, env.PATH), [...args, ...more], {
      cwd,
      env: { ...process.env, ...system.searchOnlyPath, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: TIMEOUT_MS,
      windowsHide: true,
    });
    let answer = '';
    let printed = '';
    child.stdout?.setEncoding('utf8').on('data', (text: string) => (answer += text));
    for (const stream of [child.stdout, child.stderr])
      stream?.setEncoding('utf8').on('data', (text: string) => (printed += text));
    child.on('error', ({ message }) => resolve({ answer: '', printed: message, succeeded: false }));
    child.on('close', (code) => resolve({ answer: code === 0 ? answer : '', printed, succeeded: code === 0 }));
  });
}
