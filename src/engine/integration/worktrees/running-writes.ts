/** What is writing in one worktree right now: edits, commands, and members that have yet to come to a stop. */
export class RunningWrites {
  private readonly running = new Set<Promise<unknown>>();
  private count = 0;

  /** How many have ended so far. */
  get endedCount(): number {
    return this.count - this.running.size;
  }

  add(activity: Promise<unknown>): void {
    const remove = (): boolean => this.running.delete(activity);
    this.count++;
    this.running.add(activity);
    activity.then(remove, remove);
  }

  async ended(): Promise<void> {
    while (this.running.size > 0) await Promise.allSettled(this.running);
  }
}
