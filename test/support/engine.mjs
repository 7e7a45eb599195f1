// Muster without an editor: the real engine, tools, journal and files, with a script in the model's place.
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { submitGoal } from '../../src/engine/goals';
import { Hosts } from '../../src/engine/ports/host';
import { TeamStore } from '../../src/engine/storage/store';
import { Teams } from '../../src/engine/teams';
import { modelSessionHost } from '../../src/hosts/model-session';
import { realDisk } from '../../src/journal/disk';
import { ModelError } from '../../src/models/port';
import { READING_COMMANDS } from '../../src/permissions/reading-commands';
import { builtInTools } from '../../src/tools';
import { outsideCaller } from '../../src/tools/outside-caller';
import { Toolbox } from '../../src/tools/toolbox';
import { findShell } from '../../src/workspace/shell';
import { partsOf, readRequest } from './script.mjs';

export function modelInfo(ref, traits = {}) {
  const [provider, id] = ref.split(/\/(.*)/);
  return { ref, provider, id, name: id, family: id, maxInputTokens: 200_000, thinkingLevels: [], ...traits };
}

const DEFAULT_SETTINGS = {
  providerPriority: [],
  permissions: 'edit',
  resume: 'ask',
  allowedCommands: READING_COMMANDS,
  allowedPaths: [],
  allowedTools: [],
  memberTools: [],
  planApprover: 'user',
  unanswered: [],
  budget: { requests: 500 },
  prices: {},
  maxExchanges: 5,
  stallTimeoutMs: 300_000,
  maxRunning: 4,
  maxTeammates: 16,
  disabledTools: [],
  listSynonyms: false,
  isolation: 'auto',
  finalCheck: '',
  checkTimeoutMs: 600_000,
  hooks: {},
  hookTimeoutMs: 60_000,
};

/** An editor with UTF-8 files and none of them open. Encodings and unsaved changes are tested in the real one. */
const plainFiles = {
  decode: async (bytes) => new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes),
  encode: async (text) => Buffer.from(text),
  hasUnsavedChanges: async () => false,
  isOpen: async () => false,
  problems: async () => [],
};

/**
 * One window. `requests` holds what the model was asked, as `readRequest` gives it; `faults` what was logged as an error.
 * A `port` takes the place of `models` and `script`. `listen` gets the teams before any is opened.
 */
export async function openEngine({ root, storage, script = () => 'Done.', ...options }) {
  const {
    models = [modelInfo('test/scripted')],
    disk = realDisk,
    now = Date.now,
    sleep = (ms, signal) => setTimeout(ms, undefined, { signal }),
  } = options;
  const settings = { ...DEFAULT_SETTINGS, ...options.settings };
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

  const editor = { ...plainFiles, ...options.editor };
  const home = options.home ?? `${storage}/home`;
  const workspace = { root, home, editor, shell: findShell(process.platform, process.env, existsSync) };
  const env = {
    settings: () => settings,
    workspace,
    hosts: new Hosts((error) => faults.push(error)),
    models: port,
    editorTools: options.editorTools ?? { list: () => [] },
    fallbackModel: async () => (await port.list())[0]?.ref,
    disk,
    now,
    sleep,
    log: { info() {}, warn() {}, error: (error) => faults.push(error) },
  };
  const toolbox = new Toolbox(builtInTools(workspace), env);
  env.hosts.add('model', modelSessionHost(env, toolbox));
  for (const [name, host] of options.hosts?.({ root, storage, env, toolbox, faults }) ?? []) env.hosts.add(name, host);
  let picked;
  const teams = new Teams(new TeamStore(storage, env), env, { get: () => picked, set: (id) => (picked = id) });
  options.listen?.(teams);
  await teams.load();

  return {
    teams,
    toolbox,
    settings,
    requests,
    faults,
    callTool: outsideCaller(async () => teams, toolbox, 'call-tool'),
    goal: (text, more) => submitGoal(teams, { text, ...more }),
    read: (path) => readFileSync(`${root}/${path}`, 'utf8'),
  };
}
