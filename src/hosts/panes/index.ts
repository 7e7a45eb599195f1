// Opens panes where `muster.terminal` says, and finds them again after a reload.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { ExpectedError } from '../../expected-error';
import { programPath, terminalNode } from '../../platform/programs';
import { system } from '../../platform/traits';
import { commandLine, ownProgram, type Runtime } from '../agent/cli';
import { parseJson } from '../agent/parse-json';
import { newAddress, releaseAddress } from './socket-addresses';
import { awaitLauncher, callLauncher, type Link } from './link';
import type { Pane, Panes } from './pane';
import { type Controls, type Placement, type PlacementSetting, Where } from './placement';
import { allPlacements, isInEditor } from './placements';
import { type Launch, launchFile } from './protocol';

export function createPanes(options: {
  runtime: Runtime;
  placement: () => PlacementSetting;
  editor: Placement;
  /** The environment for multiplexers' commands. Agents outside the editor get its PATH. */
  env: NodeJS.ProcessEnv;
}): Panes {
  const { runtime, editor, env } = options;
  const placements = allPlacements(editor, env);

  return {
    async open({ folder, title, color, cwd, program, temporary }) {
      if (!existsSync(cwd))
        throw new ExpectedError(`The agent's folder ${cwd} does not exist. Restore it, and try again.`);
      const setting = options.placement();
      const where = setting === 'external' ? await placements.detect() : setting;
      const placement = placements.at(where);
      const node = await terminalNode(runtime.node);
      await mkdir(folder, { recursive: true, mode: 0o700 });
      // An earlier agent may still be ending, or its terminal may still be showing why it failed.
      await (await findLauncher(folder))?.link.close();

      const id = randomUUID();
      const path = isInEditor(where) || env.PATH === undefined ? undefined : { PATH: env.PATH };
      const launch: Launch = {
        ...program,
        // A program of Muster's own, such as the one that runs Codex, needs the terminal just as the launcher does.
        command: program.command === runtime.node ? node : programPath(program.command, program.env.PATH),
        env: { ...path, ...system.searchOnlyPath, ...program.env },
        cwd,
        temporary,
        address: newAddress(),
        opener: newAddress(),
      };
      // Not every multiplexer can set a variable.
      const argv = commandLine(ownProgram({ ...runtime, node }, 'launcher', [folder, id]));
      try {
        const link = await awaitLauncher(launch, async () => {
          const record = { where, address: launch.address, isTransient: isInEditor(where) && editor.isTransient?.() };
          await writeFile(paneFile(folder), JSON.stringify(record), { mode: 0o600 });
          await writeFile(launchFile(folder, id), JSON.stringify(launch), { mode: 0o600 });
          await placement.open({ title: printable(title), color, cwd, argv });
        });
        if (link) return paneOf(link, where, placement);
        throw new ExpectedError(`The agent's terminal (${where}) did not start. Try again, or change muster.terminal.`);
      } catch (error) {
        releaseAddress(launch.address);
        await rm(launchFile(folder, id), { force: true });
        throw error;
      }
    },

    async checkOutsideEditor() {
      const setting = options.placement();
      if (setting === 'external' || isInEditor(setting)) await placements.detect();
    },

    async attach(folder) {
      const found = await findLauncher(folder);
      // A browser that reloads leaves the process running, with no terminal to show it in.
      if (found?.isTransient) await found.link.close();
      else if (found && !found.link.ending()) return paneOf(found.link, found.where, placements.at(found.where));
      found?.link.detach();
      return undefined;
    },
  };
}

const paneFile = (folder: string): string => join(folder, 'pane.json');
const PaneRecord = z.object({ where: Where, address: z.string(), isTransient: z.boolean().optional() });
type PaneRecord = z.infer<typeof PaneRecord>;

async function findLauncher(folder: string): Promise<(PaneRecord & { link: Link }) | undefined> {
  const record = parseJson(PaneRecord, await readFile(paneFile(folder), 'utf8').catch(() => ''));
  const link = record && (await callLauncher(record.address));
  return link && { ...record, link };
}

const printable = (title: string): string => title.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ');

function paneOf(link: Link, where: Where, controls: Controls): Pane {
  const { whereabouts, ended } = link;
  /** After the agent has ended, the pane's id may belong to another pane. */
  const whileRunning = (act: () => Promise<void>): Promise<void> => (link.ending() ? Promise.resolve() : act());
  return {
    isInEditor: isInEditor(where),
    ended,
    show: () => whileRunning(() => controls.show(whereabouts)),
    pressEscape: () => whileRunning(() => controls.pressEscape(whereabouts)),
    retitle: (title) => whileRunning(() => controls.retitle(whereabouts, printable(title))),
    async close() {
      const kind = link.ending()?.kind;
      // In those two cases the launcher may be showing why the agent failed, and it exits by itself.
      if (kind !== 'exited' && kind !== 'unstarted') await link.close();
    },
    detach: () => link.detach(),
  };
}
