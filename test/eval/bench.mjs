// What goals and probes share: an engine on a scratch project, and a count of what its members did.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openEngine } from '../support/engine.mjs';
import { writeFiles } from '../support/repository.mjs';

/** Gives what `use(engine, root)` gives. The options are those of `openEngine`, with `files` and `prepare(root)`. */
export async function onBench({ files, prepare, ...options }, use) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'muster-eval-')));
  const [root, storage, worktreeFolder] = ['project', 'storage', 'worktrees'].map((name) => join(folder, name));
  for (const path of [root, storage]) mkdirSync(path);
  writeFiles(root, files);
  prepare?.(root);
  const settings = { worktreeFolder, stallTimeoutMs: 900_000, ...options.settings };
  const engine = await openEngine({ ...options, root, storage, settings });
  try {
    return await use(engine, root);
  } finally {
    await engine.teams.close();
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function passesHidden(root, { hidden }) {
  const input = `import { deepStrictEqual as same, throws } from 'node:assert';\n${hidden}`;
  return spawnSync(process.execPath, ['--input-type=module'], { cwd: root, input, timeout: 10_000 }).status === 0;
}

/** A call to no tool, or with input that does not fit its tool. */
export const isInvalid = ({ kind, output }) => kind === 'result' && /^(INVALID_ARGUMENT|UNKNOWN_TOOL):/.test(output);

export function transcriptText(entries) {
  const lines = {
    briefing: () => [],
    summary: ({ text }) => [`NOTES ${text}`],
    mail: ({ messages }) => messages.map(({ from, content }) => `MAIL from ${from}: ${content}`),
    reply: ({ text, calls }) => [
      ...(text ? [`SAYS ${text}`] : []),
      ...calls.map(({ name, input }) => `CALLS ${name} ${JSON.stringify(input)}`),
    ],
    result: ({ output }) => [`GETS ${output}`],
  };
  return entries.flatMap((entry) => lines[entry.kind](entry)).join('\n');
}
