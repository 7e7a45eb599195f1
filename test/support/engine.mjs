// Muster without an editor: the real engine, tools, journal and files, with a script in the model's place.
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { createMuster } from '../../src/app';
import { plainFiles } from '../../src/app/surroundings';
import { giveGoal } from '../../src/app/user-actions/teams';
import { ModelError } from '../../src/models/port';
import { outsideCaller } from '../../src/tools/outside-caller';
import { partsOf, readRequest } from './script.mjs';

export function modelInfo(ref, traits = {}) {
  const [provider, id] = ref.split(/\/(.*)/);
  return { ref, provider, id, name: id, family: id, maxInputTokens: 200_000, thinkingLevels: [], ...traits };
}

/**
 * One window. `requests` holds what the model was asked, as `readRequest` gives it; `faults` what was logged as an error.
 * A `port` takes the place of `models` and `script`. `listen` gets Muster before any team is opened. `settings` are
 * in the engine's own form, and a test may change the object that it gets back. `surroundings` go to `createMuster`.
 */
export async function openEngine({ root, storage, script = () => 'Done.', ...options }) {
  const { models = [modelInfo('test/scripted')] } = options;
  const requests = [];
  const faults = [];

  async function* stream(model, request) {
    const seen = readRequestOrFault({ model, ...structuredClone(request) });
    requests.push(seen);
    yield* partsOf(await script(seen));
  }
  function readRequestOrFault(request) {
    try {
      return { ...readRequest(request), thinking: request.thinking };
    } catch (error) {
      faults.push(error);
      throw error;
    }
  }

  const port = options.port ?? {
    list: async () => models,
    async open(ref) {
      const info = models.find((model) => model.ref === ref);
      if (!info) throw new ModelError('missing', ref);
      return { info, stream: (request) => stream(ref, request) };
    },
  };

  const { disk, now, editorTools } = options;
  const muster = createMuster({
    folder: root,
    home: options.home ?? `${storage}/home`,
    locateTeams: async () => storage,
    worktreeFolder: `${storage}/worktrees`,
    runtime: { dist: '', node: process.execPath },
    // A script answers for a reviewer only in a test that asks for one.
    adjustSettings: (read) => ({ ...read, review: 'off', offersSandbox: false, ...options.settings }),
    runner: options.runner ?? 'window',
    models: port,
    fallbackModel: async (all) => (await all.list())[0]?.ref,
    // No test is to start an agent that happens to be installed.
    agents: () => new Map(),
    files: { ...plainFiles, ...options.editor },
    sleep: options.sleep ?? ((ms, signal) => setTimeout(ms, undefined, { signal })),
    log: { info() {}, warn() {}, error: (error) => faults.push(error) },
    ...(disk && { disk }),
    ...(now && { now }),
    ...(editorTools && { editorTools }),
    ...options.surroundings,
  });
  const { env, toolbox } = muster;
  for (const [name, host] of options.hosts?.() ?? []) env.hosts.add(name, host);
  options.listen?.(muster);
  const teams = await muster.open();

  return {
    muster,
    teams,
    toolbox,
    settings: muster.settings(),
    requests,
    faults,
    callTool: outsideCaller(muster.open, toolbox, 'call-tool'),
    goal: (text, more) => giveGoal(muster, { text, ...more }),
    read: (path) => readFileSync(`${root}/${path}`, 'utf8'),
  };
}
