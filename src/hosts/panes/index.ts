// Opens panes where `muster.terminal` says, and finds them again after a reload.
import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import PQueue from 'p-queue';
import * as z from 'zod';
import type { Program } from '../../engine/agent-port';
import { ownProgram, type Runtime } from '../agent/cli';
import { newAddress, releaseAddress } from './addresses';
import { awaitLauncher, callLauncher, type Link } from './link';
import type { Controls, Opening, Placement, PlacementSetting } from './placement';
import type { Pane, Panes } from './pane';
import { type Launch, launchFile, parseJson } from './protocol';
import { tmuxPlacement } from './tmux';

export function createPanes(options: {
  runtime: Runtime;
  placement: () => PlacementSetting;
  editor: Placement;
  /** What multiplexers' commands run with. Agents outside the editor get its PATH. */
  env: NodeJS.ProcessEnv;
}): Panes {
  const { runtime, editor, env } = options;
  const external = { tmux: tmuxPlacement(env, (text) => editor.tell(text)) };
  /** Placing looks before it acts, as for a session to join or a terminal to split. */
  const placing = new PQueue({ concurrency: 1 });

  const controlsFor = (where: Where): Controls => (isInEditor(where) ? editor : external[where]);
  const place = (where: Where, opening: Opening): Promise<void> =>
    placing.add(() => (isInEditor(where) ? editor.open(opening, where) : external[where].open(opening)));

  return {
    async open({ folder, title, cwd, program }) {
      const where = Where.parse(options.placement());
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await (await findLauncher(folder))?.link.close();

      const id = randomUUID();
      const path = isInEditor(where) || env.PATH === undefined ? undefined : { PATH: env.PATH };
      const launch: Launch = {
        ...program,
        env: { ...path, ...program.env },
        cwd,
        address: newAddress(),
        opener: newAddress(),
      };
      const argv = commandLine(ownProgram(runtime, 'launcher', [folder, id]));
      try {
        const link = await awaitLauncher(launch, async () => {
          await writeFile(paneFile(folder), JSON.stringify({ where, address: launch.address }), { mode: 0o600 });
          await writeFile(launchFile(folder, id), JSON.stringify(launch), { mode: 0o600 });
          await place(where, { title: printable(title), cwd, argv });
        });
        if (link) return paneOf(link, controlsFor(where));
        throw new Error(`The agent's terminal (${where}) did not start. Try again, or change muster.terminal.`);
      } catch (error) {
        releaseAddress(launch.address);
        await rm(launchFile(folder, id), { force: true });
        throw error;
      }
    },

    async attach(folder) {
      const found = await findLauncher(folder);
      if (found && !found.link.ending()) return paneOf(found.link, controlsFor(found.where));
      found?.link.detach();
      return undefined;
    },
  };
}

const Where = z.enum(['panel', 'split', 'editor', 'tmux']);
type Where = z.infer<typeof Where>;
const isInEditor = (where: string): where is 'panel' | 'split' | 'editor' =>
  ['panel', 'split', 'editor'].includes(where);

const paneFile = (folder: string): string => join(folder, 'pane.json');
const PaneRecord = z.object({ where: Where, address: z.string() });

async function findLauncher(folder: string): Promise<{ where: Where; link: Link } | undefined> {
  const record = parseJson(PaneRecord, await readFile(paneFile(folder), 'utf8').catch(() => ''));
  const link = record && (await callLauncher(record.address));
  return link && { where: record.where, link };
}

/** Not every multiplexer can set a variable. On Windows, cmd.exe also holds the console that Electron needs to join. */
function commandLine({ command, args, env }: Program): Opening['argv'] {
  const settings = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  if (process.platform !== 'win32') return ['/usr/bin/env', ...settings, command, ...args];
  return ['cmd.exe', '/d', '/c', ...settings.flatMap((setting) => ['set', `${setting}&&`]), command, ...args];
}

const printable = (title: string): string => title.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ');

function paneOf(link: Link, controls: Controls): Pane {
  const { whereabouts, ended } = link;
  /** The pane's id may since have gone to another. */
  const whileRunning = (act: () => Promise<void>): Promise<void> => (link.ending() ? Promise.resolve() : act());
  return {
    ended,
    show: () => whileRunning(() => controls.show(whereabouts)),
    pressEscape: () => whileRunning(() => controls.pressEscape(whereabouts)),
    retitle: (title) => whileRunning(() => controls.retitle(whereabouts, printable(title))),
    async close() {
      const kind = link.ending()?.kind;
      // The launcher is then showing the agent's last words, and leaves by itself.
      if (kind !== 'exited' && kind !== 'unstarted') await link.close();
    },
    detach: () => link.detach(),
  };
}
