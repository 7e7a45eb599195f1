// The files of a change, as the diff editor reads them: straight from git, read-only, and always as the change is now.
import { join } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import type { Muster } from '../../../app';
import type { Diff } from '../../../engine/integration/result/review';
import type { Team } from '../../../engine/team';
import type { Patch } from '../../../team/merging/events';
import type { TeamEvent } from '../../../team/model/events';
import { findTask } from '../../../team/tasks/board';

export const CHANGE_SCHEME = 'muster-change';

/** The address names no commit, so a file keeps its editor, scroll position and comments as the change grows. */
const address = z.object({
  team: z.string(),
  /** Absent in the team's whole change. */
  task: z.string().optional(),
  path: z.string(),
  isBefore: z.boolean().optional(),
  /** In a diff, a file that the diff editor would leave out is replaced by a line that describes it. */
  isInDiff: z.boolean().optional(),
});
type Address = z.infer<typeof address>;

export interface ChangeFile extends Address {
  /** The revision whose text the editor was last given. */
  revision: string;
  /** The revision of the change's newer side. */
  newer: string;
}

export const uriOf = (folder: string, file: Address): vscode.Uri =>
  vscode.Uri.file(join(folder, file.path)).with({ scheme: CHANGE_SCHEME, query: JSON.stringify(file) });

/** A file as the team's whole change leaves it. */
export const changeUri = (team: Team, { folder }: Diff, path: string): vscode.Uri =>
  uriOf(folder, { team: team.id, path });

const MOVES = new Set<TeamEvent['type']>(['work-merged', 'work-kept', 'base-taken', 'apply-ended', 'result-discarded']);

export const movesChange = (events: TeamEvent[] = []): boolean => events.some(({ type }) => MOVES.has(type));

export class ChangeFiles {
  private readonly reads = new vscode.EventEmitter<vscode.Uri>();
  /** Fires when the editor has been given a file's text, which may be the same as before. */
  readonly onRead = this.reads.event;
  private readonly changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  private readonly given = new Map<string, ChangeFile>();
  /** By team and task. */
  private readonly patches = new Map<string, Promise<Patch>>();
  /** The editor rereads a file only if its modification time has increased. */
  private time = Date.now();

  constructor(private readonly muster: Muster) {}

  /** Returns undefined for a file that is not part of a change. */
  shownIn(uri: vscode.Uri): ChangeFile | undefined {
    return this.given.get(uri.toString());
  }

  register(): vscode.Disposable {
    const refuse = (uri: vscode.Uri): never => {
      throw vscode.FileSystemError.NoPermissions(uri);
    };
    const files: vscode.FileSystemProvider = {
      onDidChangeFile: this.changes.event,
      watch: () => vscode.Disposable.from(),
      stat: () => ({ type: vscode.FileType.File, ctime: 0, mtime: this.time, size: 0 }),
      readFile: (uri) => this.read(uri),
      readDirectory: () => [],
      createDirectory: refuse,
      writeFile: refuse,
      delete: refuse,
      rename: refuse,
    };
    const provider = vscode.workspace.registerFileSystemProvider(CHANGE_SCHEME, files, {
      isReadonly: true,
      isCaseSensitive: true,
    });
    // Files stay open when only the extension host restarts. Their revisions are unknown then, so they are reread.
    this.reread(vscode.workspace.textDocuments.map(({ uri }) => uri).filter(({ scheme }) => scheme === CHANGE_SCHEME));
    return vscode.Disposable.from(
      provider,
      this.muster.onChange(({ team, events }) => movesChange(events) && this.follow(team)),
    );
  }

  private follow({ id }: Team): void {
    this.patches.clear();
    this.reread([...this.given].flatMap(([uri, { team }]) => (team === id ? vscode.Uri.parse(uri) : [])));
  }

  private reread(uris: vscode.Uri[]): void {
    this.time = Math.max(Date.now(), this.time + 1);
    this.changes.fire(uris.map((uri) => ({ type: vscode.FileChangeType.Changed, uri })));
  }

  private async read(uri: vscode.Uri): Promise<Uint8Array> {
    const file = address.parse(JSON.parse(uri.query));
    const { state, integration } = await this.muster.team(file.team);
    const { review } = integration;
    const key = JSON.stringify([file.team, file.task]);
    const patch =
      this.patches.get(key) ?? review.patch(file.task === undefined ? undefined : findTask(state, file.task));
    this.patches.set(key, patch);
    const { from, to } = await patch.catch((error: unknown) => {
      this.patches.delete(key);
      throw error;
    });
    const revision = file.isBefore ? from : to;
    const content = await review.contentIfThere(revision, file.path, file.isInDiff);
    this.given.set(uri.toString(), { ...file, revision, newer: to });
    this.reads.fire(uri);
    return content;
  }
}
