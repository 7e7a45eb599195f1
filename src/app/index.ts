// Builds Muster. The editor, the command, the tests and the eval all start here.
import { existsSync, realpathSync } from 'node:fs';
import type { Disposable } from '../engine/emitter';
import type { AgentDriver } from '../engine/ports/agent';
import type { Environment, Log } from '../engine/ports/environment';
import { Hosts } from '../engine/ports/host';
import { ExpectedError } from '../expected-error';
import { createGateway } from '../gateway';
import { modelSessionHost } from '../hosts/model-session';
import { createPanes } from '../hosts/panes';
import { InEditor, type Placement } from '../hosts/panes/placement';
import { withEndpoints } from '../models/endpoints';
import { withListPrices } from '../models/prices';
import { findShell } from '../platform/shells';
import { createSandboxes } from '../sandbox';
import { MODEL_HOST } from '../team/model/names';
import { builtInTools } from '../tools';
import { Toolbox } from '../tools/toolbox';
import type { Workspace } from '../workspace/workspace';
import { Muster } from './muster';
import { cacheSettings, readSettings } from './settings';
import { withDefaults, type Surroundings } from './surroundings';
import { alwaysAllow, answerAllowedRequests, unblockTeams } from './user-actions/lasting-answers';

export type { Muster, Surroundings };

/** Reads no team and starts nothing until `open` is called. */
export function createMuster(surroundings: Surroundings): Muster {
  const around = withDefaults(surroundings);
  const { folder, memory, runtime, terminals, log } = around;
  const { current: settings, forget } = cacheSettings(memory, () => around.adjustSettings(readSettings(around)));
  const workspace: Workspace = {
    root: existsSync(folder) ? realpathSync.native(folder) : folder,
    home: around.home,
    editor: around.files,
    resolveHost: around.resolveHost,
    shell: {
      ...findShell(),
      withheld: () => Object.values(settings().endpoints).flatMap(({ keyVariable }) => keyVariable ?? []),
    },
  };
  const endpoints = () => settings().endpoints;
  const allModels = withEndpoints(around.models, { endpoints, keyOf: around.keyOf });
  const { models, listPrice } = withListPrices(allModels, endpoints);
  const tools = builtInTools(workspace);
  const env: Environment = {
    runner: around.runner,
    settings,
    workspace,
    sandboxes:
      around.sandboxes ??
      createSandboxes({
        runtime,
        workspace,
        worktreeFolder: () => settings().worktreeFolder,
        ownFolders: async () => [await around.locateTeams(), ...(around.shared?.ownFolders() ?? [])],
      }),
    hosts: new Hosts((error) => log.error(error instanceof Error ? error : String(error))),
    models,
    listPrice,
    builtInTools: tools,
    editorTools: around.editorTools,
    fallbackModel: () => around.fallbackModel(models),
    disk: around.disk,
    now: around.now,
    sleep: around.sleep,
    log,
  };
  const toolbox = new Toolbox(tools, env);
  env.hosts.add(MODEL_HOST, modelSessionHost(env, toolbox));

  const muster: Muster = new Muster({
    env,
    memory,
    settings,
    toolbox,
    builtInTools: tools,
    locateTeams: around.locateTeams,
    shared: around.shared,
    portable: around,
    showTranscript: around.showTranscript,
    allowCommands: (commands) => alwaysAllow(muster, { commands }),
    gateway: createGateway((error) => log.error(error)),
    panes: createPanes({
      runtime,
      placement: () =>
        terminals || !InEditor.safeParse(settings().terminal).success ? settings().terminal : 'external',
      editor: terminals ?? withoutTerminals(log),
      env: around.multiplexerEnv,
    }),
  });
  followAgents(muster, () => around.agents(() => settings().agents, runtime));

  function onSettingsChange(): void {
    forget();
    muster.settingsChanges.fire();
    unblockTeams(muster).catch((error: unknown) => log.warn(String(error)));
  }
  function onAnswer(): void {
    onSettingsChange();
    answerAllowedRequests(muster).catch((error: unknown) => log.warn(String(error)));
  }
  const watches = [around.settings.onChange?.(onSettingsChange), around.shared?.memory.onChange(onAnswer)];
  muster.subscriptions.push(...watches.filter((watch) => watch !== undefined));
  return muster;
}

/** Adds the agents that Muster knows, and follows `muster.agents`. */
function followAgents(muster: Muster, currentDrivers: () => Map<string, AgentDriver>): void {
  // A driver rereads its settings on each use, so this only has to notice entries that are added or removed.
  const added = new Map<string, Disposable>();
  function follow(): void {
    const drivers = currentDrivers();
    for (const [name, host] of added) if (!drivers.has(name) && added.delete(name)) host.dispose();
    for (const [name, driver] of drivers)
      if (!muster.env.hosts.get(name)) added.set(name, muster.addAgent(name, driver));
  }
  follow();
  muster.settingsChanges.on(follow);
}

/** Stands in for the editor's terminals, for an agent that a window started before this process took the team over. */
function withoutTerminals(log: Log): Placement {
  const refuse = (): Promise<void> =>
    Promise.reject(new ExpectedError("The agent's terminal is in the editor. Stop the member, and start it again."));
  return { open: refuse, show: refuse, pressEscape: refuse, retitle: refuse, tell: (text) => log.info(text) };
}
