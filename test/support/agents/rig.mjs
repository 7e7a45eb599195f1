// The real engine, gateway and drivers, with real agent CLIs in the panes of a private tmux:
//
//   const rig = await startAgentRig({ agents: { pi: setUp }, script: () => 'Done.' });
//   await rig.ok('team_create', { team_name: 'crew', members: [{ name: 'ann', host: 'pi', prompt: 'Go.' }] });
//   await rig.model.request(({ member }) => member === 'ann');
//   await rig.tmux.screen('crew: ann');
import { mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { inject, onTestFinished, vi } from 'vitest';
import { builtInAgents } from '../../../src/hosts/built-in-agents';
import { REOPEN_MS } from '../../../src/hosts/agent/pane-ending';
import { scratchFolder, startRig } from '../rig.mjs';
import { startModelServer } from './model-server.mjs';
import { startTmux } from './tmux.mjs';

/** Whatever a driver starts inherits this process's variables, so for the test's length it has only these. */
function replaceEnvironment(env) {
  for (const name of Object.keys(process.env)) if (!name.startsWith('VITEST')) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

/** A `sleep` for the rig that skips the waits after a pane has ended: for the window to close, and for the user to open it again. */
export const skipShortWaits = (ms, signal) =>
  setTimeout(ms <= 2000 || ms === REOPEN_MS ? 0 : ms, undefined, { signal });

/**
 * `agents` has, for each host, a `setUp({ home, root, storage, url })` that returns its entry in `muster.agents`.
 * `script` answers for the agents' models, and `variables` are added to the environment of Muster and the panes. The
 * other options go to `startRig`. This returns that rig, plus `model`, `tmux`, `home`, `agents` and `view(name)`. Its
 * `restart()` acts like a reload, so the panes keep running.
 */
export async function startAgentRig({ agents: setUps, script, files, variables, ...options }) {
  const { dist, path } = inject('agents');
  const [home, root] = [scratchFolder(), options.root ?? scratchFolder(files)];
  const storage = join(scratchFolder(), 'with space');
  mkdirSync(storage);
  const model = await startModelServer(script ?? (() => 'Done.'));
  const PATH = [...path, '/usr/bin', '/bin'].join(delimiter);
  const env = {
    HOME: home,
    PATH,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    // The whole run shares what the CLIs compile or unpack when they first start.
    NODE_COMPILE_CACHE: join(dist, 'cache/node'),
    COPILOT_CACHE_HOME: join(dist, 'cache/copilot'),
    AWS_EC2_METADATA_DISABLED: 'true',
    METADATA_SERVER_DETECTION: 'none',
    ...variables,
  };
  const tmux = await startTmux({ env });
  onTestFinished(() => tmux.close().finally(model.close));
  replaceEnvironment(env);

  const agents = {};
  for (const [name, setUp] of Object.entries(setUps))
    agents[name] = await setUp({ home, root, storage, url: model.url });
  const runtime = { dist, node: join(path.at(-1), 'node') };
  const surroundings = {
    runtime,
    agents: () => builtInAgents(() => agents, runtime),
    settings: { get: (key) => (key === 'terminal' ? { user: 'tmux' } : {}) },
    multiplexerEnv: tmux.env,
  };

  function extend(rig) {
    const { restart } = rig;
    const view = (name) => rig.team.viewOf(rig.team.state.members.get(name));
    return Object.assign(rig, {
      model,
      tmux,
      home,
      agents,
      view,
      restart: async (changed) => extend(await restart(changed)),
    });
  }
  return extend(await startRig({ ...options, root, home, storage, surroundings }));
}
