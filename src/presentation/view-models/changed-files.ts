// The files of a team's change, by task. Git is asked once for each state of the change.
import type { Team } from '../../engine/team';
import type { FileChange } from '../../git/commits';
import { unapplied, type TeamResult } from '../../team/merging/result';
import { messageOf } from '../../team/model/refusal';
import { taskOf, type Task, type TeamState } from '../../team/model/state';
import type { FileGroup } from '../../view-messages/result';
import { oneLine, visible } from '../plain';
import { verdictText } from '../results';

export interface ChangedFiles {
  changes?: FileChange[];
  groups?: FileGroup[];
  problem?: string;
}

/** The tasks whose work is not applied yet or, if there are none, the tasks of the last Apply. */
export function tasksOfChange(state: TeamState, result: TeamResult): Task[] {
  const base = result.files === 0 && result.undo ? result.undo.base : result.base;
  return [...new Set(unapplied({ ...result, base }).map(({ task }) => taskOf(state, task)))];
}

function fileOf({ path, oldPath, isDeleted, power }: FileChange): FileGroup['files'][number] {
  const how = isDeleted ? 'deleted' : oldPath === undefined ? 'new' : oldPath === path ? undefined : `was ${oldPath}`;
  return { path, label: oneLine(path, 500), how: how && oneLine(how, 500), power };
}

export class ChangedFilesReader {
  private latest?: { key: string; files: ChangedFiles };
  /** The paths that each task changed, keyed by the commit of its latest merge. */
  private readonly pathsOfTasks = new Map<string, Set<string>>();

  constructor(private readonly onAnswer: () => void) {}

  /** Returns an empty object until git has answered. */
  of(team: Team, result: TeamResult): ChangedFiles {
    const key = JSON.stringify([team.id, result.base, result.tip, result.files]);
    if (this.latest?.key === key) return this.latest.files;
    const { files } = (this.latest = { key, files: {} });
    void this.read(team, result)
      .catch((error: unknown) => ({ problem: visible(messageOf(error)) }))
      .then((answer) => Object.assign(files, answer))
      .then(this.onAnswer);
    return files;
  }

  private async read(team: Team, result: TeamResult): Promise<ChangedFiles> {
    const tasks = tasksOfChange(team.state, result);
    const { changes } = await team.integration.review.diff();
    const others = new Set(changes);
    const groups: FileGroup[] = [];
    for (const task of tasks) {
      const paths = await this.pathsOf(team, task);
      const own = changes.filter(({ path, oldPath = path }) => paths.has(path) || paths.has(oldPath));
      for (const change of own) others.delete(change);
      const about = [task.id, task.owner, verdictText(task)].filter(Boolean).join(' · ');
      groups.push({ task: task.id, title: oneLine(task.subject, 200), about, files: own.map(fileOf) });
    }
    groups.push({ title: 'Other files', about: '', files: [...others].map(fileOf) });
    return { changes, groups: groups.filter(({ files }) => files.length > 0) };
  }

  private async pathsOf({ integration }: Team, task: Task): Promise<Set<string>> {
    const key = task.merges.at(-1)?.to ?? task.id;
    const paths =
      this.pathsOfTasks.get(key) ?? new Set((await integration.review.diff(task)).changes.map(({ path }) => path));
    this.pathsOfTasks.set(key, paths);
    return paths;
  }
}
