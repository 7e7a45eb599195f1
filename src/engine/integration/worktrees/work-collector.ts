// Collects work from a worktree. Everything that its holder did is committed, saved as a branch, or reported as left
// out.
import { commit } from '../../../git/commits';
import type { Git } from '../../../git/git';
import { keep, saveAsBranch, slug } from '../../../git/refs';
import type { WorktreeFiles } from '../../../git/worktrees/worktree-files';
import type { Scan } from '../../../git/worktrees/worktree-scan';
import { notify } from '../../../team/mail/mailbox';
import { collectWork, type Findings } from '../../../team/merging/hand-in';
import { awaitsCollection } from '../../../team/merging/state';
import * as notices from '../../../team/merging/notices';
import { USER } from '../../../team/model/names';
import { Refusal } from '../../../team/model/refusal';
import type { Member, Task, Worktree } from '../../../team/model/state';
import type { RepositoryContext } from '../repository-context';
import type { RunningWrites } from './running-writes';

interface Sync {
  worktree: Worktree;
  files: WorktreeFiles;
  git: Git;
  writes: RunningWrites;
  scanWork(): Promise<Scan>;
}

export class WorkCollector {
  /** The last warning that the holder got about nested repositories, so that it is not repeated. */
  private reportedNested = '';
  /** The files that its holder has been told would stay out of its work. */
  private readonly reportedUnmerged = new Set<string>();
  /** What the files held when they were last handed in, and how many writes had ended by then. */
  private taken?: { commit: string; writes: number };

  constructor(
    private readonly context: RepositoryContext,
    private readonly sync: Sync,
  ) {}

  /**
   * Collects the work of a task that is being completed. Refuses if something would be lost that the holder can still
   * save.
   */
  async handIn(task: Task): Promise<Findings | undefined> {
    const { worktree, files, writes } = this.sync;
    const before = writes.endedCount;
    const setAside = await files.setAside();
    if (setAside.length > 0) throw new Refusal('BLOCKED', notices.workIsSetAside(setAside));
    const scan = await this.sync.scanWork();
    if (worktree.task !== undefined && worktree.task !== task.id) {
      if (!(await this.isWork(scan))) return undefined;
      throw new Refusal('BLOCKED', notices.changesBelongTo(worktree.task, task.id));
    }
    if (scan.leftOut.length > 0) throw new Refusal('NOT_ALLOWED', notices.cannotBeMerged(scan.leftOut));
    const changed = await files.changedSinceMark(worktree.excluded);
    if (changed.some((path) => !this.reportedUnmerged.has(path))) {
      for (const path of changed) this.reportedUnmerged.add(path);
      throw new Refusal('BLOCKED', notices.madeBySetup(changed));
    }
    const findings = await this.take(scan, changed);
    this.taken = { commit: findings.work?.to ?? worktree.from, writes: before };
    return findings;
  }

  /** Collects work that its holder will not hand in. */
  async collect(): Promise<void> {
    const { context } = this;
    const { worktree, writes } = this.sync;
    const member = context.state.roster.find(({ name }) => name === worktree.holder);
    if (!awaitsCollection(context.state, worktree)) return;
    const turn = member?.turn;
    await writes.ended();
    const findings = this.isUnchanged(member) ? { worktree, leftOut: [] } : await this.takeAll();
    await context.commit((change) => {
      if (member?.turn !== turn || !awaitsCollection(change.state, worktree)) return;
      collectWork(change, findings);
      const complaint = findings.leftOut.length > 0 ? notices.cannotBeMerged(findings.leftOut) : '';
      if (complaint && complaint !== this.reportedNested) {
        notify(change, worktree.holder, 'wakeup', complaint);
        notify(change, USER, 'quiet', notices.leftBehind(worktree.folder, findings.leftOut));
      }
      this.reportedNested = complaint;
    });
  }

  /** Collects everything without involving the holder. Work in a stash or on another branch is saved as branches. */
  async takeAll(): Promise<Findings & { leftOut: string[] }> {
    const { worktree, files } = this.sync;
    await this.saveSetAside();
    const scan = await this.sync.scanWork();
    const findings = await this.take(scan, await files.changedSinceMark(worktree.excluded));
    return { ...findings, leftOut: scan.leftOut };
  }

  /**
   * Whether nothing can have changed since the work was last collected. That is never certain for an agent, whose own
   * tools write without Muster knowing.
   */
  private isUnchanged(member: Member | undefined): boolean {
    const { team, ports } = this.context;
    const { worktree, writes } = this.sync;
    if (!member || worktree.task !== undefined || ports.hosts.get(member.profile.host)?.isResident) return false;
    return (
      this.taken?.commit === worktree.from &&
      this.taken.writes === writes.endedCount &&
      team.state.runningJobs.size === 0
    );
  }

  private async isWork({ tree }: Scan): Promise<boolean> {
    const { files, worktree } = this.sync;
    return tree !== (await files.treeOf(worktree.from));
  }

  /** `changed` are files that the setup made and that have been edited since. They are left out of the work. */
  private async take(scan: Scan, changed: string[]): Promise<Findings> {
    const { context } = this;
    const { git, files, worktree } = this.sync;
    const { from, holder, folder } = worktree;
    const unmerged = [...new Set([...changed, ...scan.withheld])];
    if (unmerged.length > 0) {
      await context.commit((change) => {
        for (const to of new Set([holder, USER])) notify(change, to, 'quiet', notices.notMerged(folder, unmerged));
      });
      await files.mark();
    }
    if (!(await this.isWork(scan))) {
      await files.startFrom(from);
      return { worktree };
    }
    const to = await commit(git, scan.tree, from, `Unmerged work of ${holder}`);
    await keep(git, context.state.id, to);
    await files.startFrom(to);
    return { worktree, work: { from, to } };
  }

  private async saveSetAside(): Promise<void> {
    const { context } = this;
    const { git, files, worktree } = this.sync;
    const { holder, from } = worktree;
    for (const work of await files.setAside()) {
      await files.history.fetch(work.commit, from);
      const name = [context.state.name, holder, work.branch ?? `stash ${work.commit.slice(0, 7)}`].map(slug).join('-');
      const branch = await saveAsBranch(git, `muster/${name}`, work.commit);
      await context.commit((change) => {
        for (const to of new Set([holder, USER]))
          notify(change, to, 'quiet', notices.setAsideSaved(holder, work, branch));
      });
    }
  }
}
