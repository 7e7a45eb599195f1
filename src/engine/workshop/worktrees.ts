// Having a team's worktrees, one step at a time in each, and in a known state whatever was cut short.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import PQueue from 'p-queue';
import { Git } from '../../git/git';
import { addWorktree, repairWorktree } from '../../git/worktree';
import type { Worktree } from '../../team/merging/state';
import { known } from '../../team/state';
import { Bench } from './bench';
import type { Site, Workplace } from './site';
import { claimSlot } from './slots';

export class Worktrees {
  private readonly queues = new Map<string, PQueue>();
  /** Those that this window has made or repaired. */
  private readonly benches = new Map<string, Bench>();
  /** Git fails on a worktree that another git is just adding. */
  private readonly additions = new PQueue({ concurrency: 1 });

  constructor(private readonly site: Site) {}

  /** The worktree is made if it is not there. That takes a base. */
  use<T>(holder: string, step: (bench: Bench) => Promise<T>): Promise<T> {
    const queue = this.queues.get(holder) ?? new PQueue({ concurrency: 1 });
    this.queues.set(holder, queue);
    return queue.add(async () => {
      const bench = await this.open(holder);
      await bench.preparer.endSetup();
      await bench.finishMoving();
      await mkdir(bench.workplace.root, { recursive: true });
      return step(bench);
    });
  }

  async useIfThere(holder: string, step: (bench: Bench) => Promise<void>): Promise<void> {
    if (existsSync(this.site.state.worktrees.get(holder)?.folder ?? '')) await this.use(holder, step);
  }

  async workplaceOf({ folder, port }: Worktree): Promise<Workplace> {
    const { prefix } = await this.site.repository();
    return { root: resolve(folder, prefix), env: { MUSTER_PORT: String(port) } };
  }

  /** Resolves when no step is under way. */
  async onIdle(): Promise<void> {
    await Promise.all([...this.queues.values()].map((queue) => queue.onIdle()));
  }

  private async open(holder: string): Promise<Bench> {
    const { site } = this;
    const stored = site.state.worktrees.get(holder);
    const ready = this.benches.get(holder);
    if (stored && ready?.worktree === stored && existsSync(join(stored.folder, '.git'))) return ready;

    const { git } = await site.repository();
    const worktree = await this.additions.add(async () => {
      if (!stored || !existsSync(stored.folder)) return this.add(git, holder);
      await repairWorktree(git, stored.folder);
      return stored;
    });
    const bench = new Bench(site, worktree, new Git(worktree.folder), await this.workplaceOf(worktree));
    this.benches.set(holder, bench);
    return bench;
  }

  private async add(git: Git, holder: string): Promise<Worktree> {
    const { site } = this;
    const { state } = site;
    // Half a checkout must never pass for the worktree that is on record.
    if (state.worktrees.has(holder)) await site.commit((change) => change.emit({ type: 'worktree-removed', holder }));
    site.signal.throwIfAborted();
    const slot = await claimSlot(site.settings.worktreeFolder, git.folder, `${state.id} ${holder}`);
    const from = known(state.result, 'a base').tip;
    await addWorktree(git, slot.folder, from);
    await site.commit((change) => change.emit({ type: 'worktree-added', holder, ...slot, from }));
    return known(state.worktrees.get(holder), 'a worktree');
  }
}
