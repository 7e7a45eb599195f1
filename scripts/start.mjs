// `npm start`: opens Muster and its tour on a scratch copy of the sample project.
// `npm start -- --browser` uses code-server even where there is a VS Code; `--port 8080` fixes its port.
// `npm start -- --command` runs the tour in this terminal, with the `muster` command.
import { randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ensureCodeServer } from './code-server-install.mjs';
import { startCodeServer } from './code-server.mjs';
import { ensurePackages, explain, findProgram, hasDisplay, Missing, runProgram } from './prerequisites.mjs';
import { root } from './project.mjs';

const TOUR = `Trust the folder if asked, and choose "Start Scripted Tour" in the notification or the Command Palette.
Press Enter on the goal that it fills in, and Apply at the end.`;

const scratchFolder = () => mkdtempSync(join(tmpdir(), 'muster-tour-'));
/** What the tour's teams leave for the `muster` command stays out of the user's own state folder. */
const withScratchState = (folder) => ({ ...process.env, XDG_STATE_HOME: join(folder, 'state') });
const releaseOf = (version) =>
  /(\d+)\.(\d+)/
    .exec(version)
    ?.slice(1)
    .reduce((major, minor) => major * 1000 + +minor);

/** A desktop VS Code that can show a window here and is recent enough. */
function findVsCode() {
  if (!hasDisplay && !process.env.WSL_DISTRO_NAME) return undefined;
  const code = findProgram(
    ['code', 'code-insiders', 'codium'],
    ['/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code'],
  );
  // In a remote window's terminal, `code` only passes files on to that window.
  if (!code || (code.includes('remote-cli') && !process.env.WSL_DISTRO_NAME)) return undefined;
  const needed = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).engines.vscode;
  if (releaseOf(runProgram(code, ['--version'], { stdio: 'pipe' }).stdout ?? '') >= releaseOf(needed)) return code;
  console.log(`${code} is not VS Code ${needed.slice(1)} or later, so code-server is used instead.`);
  return undefined;
}

/** Both extensions are loaded for this one window. Nothing is installed in the user's VS Code. */
async function openInVsCode(code) {
  const { build } = await import('./build.mjs');
  const { buildTour, copySample } = await import('./tour.mjs');
  const folder = scratchFolder();
  const [project, tour] = await Promise.all([copySample(folder), buildTour(folder), build()]);
  const extensions = [root, tour].map((path) => `--extensionDevelopmentPath=${path}`);
  if (runProgram(code, ['--new-window', ...extensions, project], { env: withScratchState(folder) }).status !== 0)
    throw new Missing('VS Code did not open: run `npm start -- --browser` to use code-server instead.');
  console.log(`Opened ${project} in VS Code.\n${TOUR}`);
}

async function openInBrowser(port) {
  const command = ensureCodeServer();
  const { packageCompanion, packageMuster } = await import('./package.mjs');
  const { copySample, tourSource } = await import('./tour.mjs');
  const folder = scratchFolder();
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(0));

  const project = await copySample(folder);
  const extensions = [
    await packageMuster(join(folder, 'muster.vsix')),
    await packageCompanion(tourSource, join(folder, 'tour.vsix')),
  ];
  const password = randomBytes(12).toString('hex');
  const env = withScratchState(folder);
  const { url, exited } = await startCodeServer({ command, folder, extensions, env, password, port });
  console.log(`
Muster is running in code-server.

  Address:  ${url}/?folder=${encodeURIComponent(project)}
  Password: ${password}

${TOUR}
From another machine, forward the port first: ssh -L ${new URL(url).port}:${new URL(url).host} <this machine>
Ctrl+C stops the editor and deletes the scratch project.`);
  await exited;
  throw new Missing('code-server has stopped: run `npm start` again.');
}

function readOptions() {
  try {
    const { values } = parseArgs({
      options: { browser: { type: 'boolean' }, command: { type: 'boolean' }, port: { type: 'string' } },
    });
    if (!/^\d{1,5}$/.test(values.port ?? '0')) throw new Error('The port must be a number');
    return values;
  } catch (error) {
    throw new Missing(`${error.message}. Usage: npm start -- [--browser] [--port <number>] [--command]`);
  }
}

try {
  const { browser, command, port } = readOptions();
  if (!findProgram(['git'])) throw new Missing('git is missing: install git 2.38 or later, and put it on the PATH.');
  ensurePackages();
  const code = !browser && !command && findVsCode();
  if (command) process.exitCode = await (await import('./command-tour.mjs')).runCommandTour(scratchFolder());
  else await (code ? openInVsCode(code) : openInBrowser(port));
} catch (error) {
  explain(error);
}
