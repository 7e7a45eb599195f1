import { Emitter, type Disposable } from '../engine/emitter';
import type { AgentDriver } from '../engine/ports/agent';
import type { Environment } from '../engine/ports/environment';
import type { Team } from '../engine/team';
import { agentHost, type Surroundings as AgentSurroundings } from '../hosts/agent';
import { USER } from '../team/model/names';
import { valueOf } from '../team/model/refusal';
import type { Member } from '../team/model/state';
import type { Tool } from '../tools/tool';
import type { Toolbox } from '../tools/toolbox';
import { FolderTeams } from './folder-teams';
import type { Memory } from './memory';
import type { MusterSettings } from './settings';
import type { SharedStorage } from './shared-storage';
import type { Surroundings } from './surroundings';

/** What a background process needs from this one in order to run a team. */
type Portable = Pick<Required<Surroundings>, 'settings' | 'keyOf' | 'runtime' | 'worktreeFolder'>;

interface Parts extends Omit<AgentSurroundings, 'folderOf' | 'showTranscript'> {
  env: Environment;
  showTranscript: (team: Team, member: Member) => void;
  builtInTools: Tool[];
  memory: Memory;
  settings: () => MusterSettings;
  locateTeams: () => Promise<string>;
  shared: SharedStorage | undefined;
  portable: Portable;
}

/** Muster for one folder, as `createMuster` builds it. What the user can do with it is in `user-actions/`. */
export class Muster extends FolderTeams {
  readonly toolbox: Toolbox;
  readonly builtInTools: Tool[];
  readonly panes: Parts['panes'];
  readonly portable: Portable;
  /** The settings as they are now. */
  readonly settings: () => MusterSettings;
  readonly settingsChanges = new Emitter(this.logError);
  /** These are disposed by `close`. */
  readonly subscriptions: Disposable[] = [];

  constructor(private readonly parts: Parts) {
    super(parts.env, parts.memory, parts.locateTeams, parts.shared);
    this.toolbox = parts.toolbox;
    this.builtInTools = parts.builtInTools;
    this.panes = parts.panes;
    this.portable = parts.portable;
    this.settings = parts.settings;
  }

  /**
   * Fires on anything that can change a view: a team's state, an activity or a setting. It does not fire for streamed
   * text.
   */
  onDisplayChange(listener: () => void): Disposable {
    const subscriptions = [
      this.onChange(listener),
      this.onProgress(({ text }) => {
        if (text === undefined) listener();
      }),
      this.settingsChanges.on(listener),
    ];
    return { dispose: () => subscriptions.forEach((one) => one.dispose()) };
  }

  /** Calls a tool as the user, and throws its refusal. */
  async call(team: Team, tool: string, input: object = {}): Promise<void> {
    await valueOf(this.toolbox.call(tool, input, { team, caller: USER, signal: new AbortController().signal }));
  }

  /** Registers an external agent as a host for members. */
  addAgent(name: string, driver: AgentDriver): Disposable {
    const host = agentHost(driver, {
      ...this.parts,
      folderOf: ({ id }) => this.teams?.folderOf(id) ?? id,
      showTranscript: ({ id }, member) => {
        const team = this.teams?.get(id);
        if (team) this.parts.showTranscript(team, member);
      },
    });
    return this.env.hosts.add(name, host);
  }

  /** Resolves once this process holds no lease. */
  async close(): Promise<void> {
    for (const subscription of this.subscriptions.splice(0)) subscription.dispose();
    await this.teams?.close();
  }
}
