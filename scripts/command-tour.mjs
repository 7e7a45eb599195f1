// `npm start -- --command`: the tour in this terminal. The real `muster` command runs on a scripted model on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startModelServer } from '../test/support/agents/model-server.mjs';
import { GOAL } from '../tour/plan.mjs';
import { tourScript } from '../tour/script.mjs';
import { buildPrograms } from './build.mjs';
import { root } from './project.mjs';
import { copySample } from './tour.mjs';

/** An endpoint gets a member's briefing as its system prompt, and the tour's script reads it as the first message. */
const script = ({ system, messages, ...seen }) =>
  tourScript({ ...seen, messages: [{ role: 'user', text: system }, ...messages] });

const settingsFor = (url) => ({
  'muster.endpoints': { scripted: { api: 'openai', url: `${url}/v1`, models: { tour: { contextTokens: 128_000 } } } },
  // For a machine that has no sandbox.
  'muster.allowedCommands': ['npm test', 'node --test'],
});

/** The project stays in `folder`, so that the user can go on with its change. Gives the command's exit code. */
export async function runCommandTour(folder) {
  const [project, model] = await Promise.all([
    copySample(folder),
    startModelServer(script),
    buildPrograms(join(root, 'dist')),
  ]);
  const settings = join(folder, 'settings.json');
  await writeFile(settings, JSON.stringify(settingsFor(model.url), undefined, 2));
  const program = join(root, 'dist/muster.program.js');
  const args = ['run', GOAL, '--model', 'scripted/tour', '--check', 'npm test', '--settings', settings];
  console.log(`The model is a fixed script, not a language model, and needs no account. The edits and commands are real.

$ cd ${project}
$ muster ${args.map((word) => (word.includes(' ') ? `"${word}"` : word)).join(' ')}
`);
  // The command handles Ctrl+C, so this process ignores it.
  process.on('SIGINT', () => undefined);
  const [code] = await once(spawn(process.execPath, [program, ...args], { cwd: project, stdio: 'inherit' }), 'exit');
  model.close();
  console.log(`\nTo try those, go to ${project}. If muster is not installed, write "node ${program}" for it.`);
  return code ?? 1;
}
