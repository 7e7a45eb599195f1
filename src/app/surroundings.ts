// What Muster needs from the program that it runs in, and a plain Node default for each optional part.
import { homedir } from 'node:os';
import type { EditorTools, Environment, Log } from '../engine/ports/environment';
import type { Team } from '../engine/team';
import { ExpectedError } from '../expected-error';
import type { Runtime } from '../hosts/agent/cli';
import { builtInAgents } from '../hosts/built-in-agents';
import type { Placement } from '../hosts/panes/placement';
import { realDisk } from '../journal/disk';
import type { Endpoint } from '../models/endpoints/endpoint';
import { ModelError, type Models } from '../models/port';
import type { Sandboxes } from '../sandbox/port';
import { Refusal } from '../team/model/refusal';
import type { Member } from '../team/model/state';
import { sleepAwake } from '../workspace/sleep-awake';
import type { EditorFiles, ResolveHost } from '../workspace/workspace';
import { transientMemory, type Memory } from './memory';
import type { MusterSettings, SettingsSource } from './settings';
import { sharedStorage, type SharedStorage } from './shared-storage';

interface Essentials {
  /** The folder that teams work in. */
  folder: string;
  /** Returns the folder that holds this folder's teams, when they are first needed. It may throw a `Refusal`. */
  locateTeams: () => Promise<string>;
  /** Where worktrees go unless `muster.worktreeFolder` names another place. */
  worktreeFolder: string;
  runtime: Runtime;
}

interface Replaceable extends Pick<Environment, 'disk' | 'now' | 'sleep' | 'runner'> {
  /** The storage through which processes on the same folder see each other's teams and answers. */
  shared: SharedStorage | undefined;
  settings: SettingsSource;
  /** Can change the settings each time they have been read. */
  adjustSettings: (settings: MusterSettings) => MusterSettings;
  /** The remembered answers for this folder. */
  memory: Memory;
  home: string;
  /** The models besides those of `muster.endpoints`. */
  models: Models;
  /** The model for a member when nothing names one. It gets all models, and may ask the user. */
  fallbackModel: (models: Models) => Promise<string | undefined>;
  keyOf: (name: string, endpoint: Endpoint) => Promise<string | undefined>;
  /** The agent CLIs that can host members. */
  agents: typeof builtInAgents;
  /** The environment in which tmux and other multiplexers are run. */
  multiplexerEnv: NodeJS.ProcessEnv;
  /** Replaces the sandbox that Muster ships. */
  sandboxes: Sandboxes | undefined;
  editorTools: EditorTools;
  files: EditorFiles;
  /** Resolves the host names of web pages, instead of the system's resolver. */
  resolveHost: ResolveHost | undefined;
  /** The editor's terminals. Without them, an agent that needs a terminal gets a multiplexer's. */
  terminals: Placement | undefined;
  /** Shows what an agent without an interface of its own is doing. */
  showTranscript: (team: Team, member: Member) => void;
  log: Log;
}

export type Surroundings = Essentials & Partial<Replaceable>;

/** UTF-8 files, none of which is open in an editor. */
export const plainFiles: EditorFiles = {
  decode: (bytes) =>
    Promise.resolve(bytes).then((all) => new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(all)),
  encode: (text) => Promise.resolve(Buffer.from(text)),
  hasUnsavedChanges: () => Promise.resolve(false),
  isOpen: () => Promise.resolve(false),
};

export const keyFromVariable = ({ keyVariable }: Endpoint): string | undefined =>
  keyVariable ? process.env[keyVariable]?.trim() : undefined;

/** Models differ in price, so Muster does not choose among several. */
async function onlyModel(models: Models): Promise<string | undefined> {
  const [first, ...others] = await models.list();
  if (!first || others.length === 0) return first?.ref;
  throw new Refusal(
    'MODEL_UNAVAILABLE',
    `There are several models to choose from. Set muster.defaultModel to one of them, such as ${first.ref}.`,
  );
}

/**
 * The surroundings of the `muster` command. It keeps everything in the state folder, and runs only the teams that it
 * starts or takes over.
 */
export function commandSurroundings(folder: string, env: NodeJS.ProcessEnv): Omit<Surroundings, 'runtime'> {
  const shared = sharedStorage(folder, env);
  const { memory, teams, worktrees } = shared;
  return {
    folder,
    runner: 'command',
    shared,
    memory,
    locateTeams: () => Promise.resolve(teams),
    worktreeFolder: worktrees,
  };
}

const ignore = (): void => undefined;

export const withDefaults = (surroundings: Surroundings): Essentials & Replaceable => ({
  runner: 'window',
  shared: undefined,
  settings: { get: () => ({}) },
  adjustSettings: (settings) => settings,
  memory: transientMemory(),
  home: homedir(),
  models: {
    list: () => Promise.resolve([]),
    open: (ref) => Promise.reject(new ModelError('missing', `no endpoint in muster.endpoints has ${ref}`)),
  },
  fallbackModel: onlyModel,
  keyOf: (_name, endpoint) => Promise.resolve(keyFromVariable(endpoint)),
  agents: builtInAgents,
  multiplexerEnv: process.env,
  sandboxes: undefined,
  editorTools: {
    list: () => [],
    invoke: (name) =>
      Promise.reject(new ExpectedError(`${name} is a tool of the editor, and this team runs without one.`)),
  },
  files: plainFiles,
  resolveHost: undefined,
  terminals: undefined,
  showTranscript: ignore,
  log: { info: ignore, warn: console.warn, error: console.error },
  disk: realDisk,
  now: Date.now,
  sleep: sleepAwake,
  ...surroundings,
});
