import * as vscode from 'vscode';
import type { Progress } from '../engine/activities';
import type { Environment } from '../engine/ports/environment';
import { checkWritable } from '../engine/storage/access';
import { locateTeams } from '../engine/storage/locations';
import { TeamStore } from '../engine/storage/store';
import type { Team } from '../engine/team';
import { Teams, type TeamChange } from '../engine/teams';
import type { TornTail } from '../journal/endings';
import { USER } from '../team/model/names';
import { messageOf, Refusal, valueOf } from '../team/model/refusal';
import type { Toolbox } from '../tools/toolbox';

const SELECTED = 'muster.selectedTeam';

/** The user's place at the teams of this window. Commands, chat and views all work through it. */
export class Desk {
  /** Set once the stored teams are being opened. */
  teams?: Teams;
  /** The folder that holds this workspace's teams, from the same moment. */
  storage?: string;
  private opening?: Promise<Teams>;
  private readonly watched = new WeakSet<Team>();
  private readonly changes = new vscode.EventEmitter<TeamChange>();
  private readonly progress = new vscode.EventEmitter<Progress & { team: Team }>();
  private readonly tears = new vscode.EventEmitter<{ team: Team; torn: TornTail }>();

  readonly onChange = this.changes.event;
  readonly onProgress = this.progress.event;
  readonly onTornTail = this.tears.event;
  /** The ids of the teams that a chat reply is showing, once per reply. */
  readonly followed: string[] = [];

  constructor(
    readonly context: vscode.ExtensionContext,
    readonly env: Environment,
    readonly toolbox: Toolbox,
  ) {}

  /** Fires on all that a view may show differently: a change, an activity or a setting. Streamed text is none. */
  onDisplayChange(listener: () => void): vscode.Disposable {
    return vscode.Disposable.from(
      this.onChange(listener),
      this.onProgress(({ text }) => {
        if (text === undefined) listener();
      }),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration('muster')) listener();
      }),
    );
  }

  /** The teams, once the stored ones are open. After a failure the next call tries again. */
  readonly open = (): Promise<Teams> => {
    this.opening ??= this.load().catch((error: unknown) => {
      this.opening = undefined;
      if (error instanceof Refusal) throw error;
      throw new Refusal('STORAGE', `Muster cannot open its storage: ${messageOf(error)}. Fix the cause and try again.`);
    });
    return this.opening;
  };

  /** The team with that id, or else the current one. */
  async team(id?: string): Promise<Team> {
    const teams = await this.open();
    const team = id === undefined ? teams.current : await teams.find(id);
    if (team) return team;
    throw new Refusal('NO_TEAM', 'No team is live. Type @team and a goal in Chat, or run "Muster: Start Team".');
  }

  /** As `team`, but refuses one that this window cannot change. */
  async writable(id?: string): Promise<Team> {
    const team = await this.team(id);
    checkWritable(team);
    return team;
  }

  /** For reading: the team with that id, or else the one on display, which may be archived. */
  async shown(id?: string): Promise<Team> {
    return this.team(id ?? (await this.open()).selected?.id);
  }

  /** Calls a tool as the user, and throws its refusal. */
  async call(team: Team, tool: string, input: object = {}): Promise<void> {
    await valueOf(this.toolbox.call(tool, input, { team, caller: USER, signal: new AbortController().signal }));
  }

  private async load(): Promise<Teams> {
    const { storageUri, globalStorageUri, workspaceState } = this.context;
    const folder = vscode.workspace.workspaceFolders?.[0];
    if (!folder || !storageUri) {
      throw new Refusal(
        'NO_TEAM',
        'Muster needs a folder to work in. Open one with File > Open Folder, then try again.',
      );
    }
    if (!vscode.workspace.isTrusted) {
      throw new Refusal(
        'NOT_ALLOWED',
        'A team edits files and runs commands, so Muster needs a folder that you trust. Run "Workspaces: Manage Workspace Trust".',
      );
    }
    this.storage = await locateTeams(globalStorageUri.fsPath, folder.uri.fsPath, storageUri.fsPath);
    const teams = new Teams(new TeamStore(this.storage, this.env), this.env, {
      get: () => workspaceState.get<string>(SELECTED),
      set: (id) => void workspaceState.update(SELECTED, id),
    });
    this.teams = teams;
    teams.onTornTail((tear) => this.tears.fire(tear));
    teams.onChange((change) => {
      const { team } = change;
      if (!this.watched.has(team)) team.onProgress((progress) => this.progress.fire({ ...progress, team }));
      this.watched.add(team);
      this.changes.fire(change);
    });
    await teams.load();
    return teams;
  }
}
