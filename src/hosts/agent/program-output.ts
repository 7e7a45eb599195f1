import type { Program } from '../../engine/ports/agent';

const TIMEOUT_MS = 30_000;

/** What an agent's program prints when it is given `more` arguments, or nothing if it fails. */
export async function outputOf({ command, args, env }: Program, more: string[], cwd: string): Promise<string> {
  const { spawn } = await import('./spawn.lazy');
  return new Promise((resolve) => {
    const child = spawn(command, [...args, ...more], {
      cwd,
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: TIMEOUT_MS,
    });
    let output = '';
    child.stdout?.setEncoding('utf8').on('data', (text: string) => (output += text));
    child.on('error', () => resolve(''));
    child.on('close', (code) => resolve(code === 0 ? output : ''));
  });
}
