// What members are doing right now. None of it is stored.
import type { Member } from '../team/model/state';
import { memberView, type Activity, type MemberView } from '../team/model/views';
import { Emitter, type Disposable } from './emitter';
import type { LiveState } from './live-state';

/** A change that is not stored as an event: a member's activity, or reply text as it streams in. */
export interface Progress {
  member: Member;
  text?: string;
}

export class Activities {
  private readonly current = new Map<Member, Activity>();
  private readonly startTimes = new WeakMap<Activity, number>();
  /** The replies that are streaming in, and how long each member's transcript was when its reply began. */
  private readonly streams = new WeakMap<Member, { after: number; text: string }>();
  private readonly progress: Emitter<Progress>;

  constructor(
    private readonly team: Pick<LiveState, 'state' | 'logError' | 'whyReadOnly'>,
    private readonly now: () => number,
  ) {
    this.progress = new Emitter(team.logError);
  }

  onProgress(listener: (progress: Progress) => void): Disposable {
    return this.progress.on(listener);
  }

  show(member: Member, activity: Activity | undefined): void {
    if (activity && !this.startTimes.has(activity)) {
      const isSame = activity.text === this.current.get(member)?.text;
      this.startTimes.set(activity, isSame ? this.sinceOf(member) : this.now());
    }
    // A new activity ends the streamed reply, even if that reply failed and never reached the transcript.
    if (activity?.text !== this.current.get(member)?.text) this.streams.delete(member);
    if (activity) this.current.set(member, activity);
    else this.current.delete(member);
    this.progress.fire({ member });
  }

  /** From the moment that `work` calls `begin` until it ends, the member shows as waiting for `text`. */
  async whileWaiting<T>(member: Member, text: string, work: (begin: () => void) => Promise<T>): Promise<T> {
    const waiting: Activity = { status: 'waiting', text };
    const before = this.current.get(member);
    try {
      return await work(() => this.show(member, waiting));
    } finally {
      if (this.current.get(member) === waiting) this.show(member, before);
    }
  }

  showText(member: Member, text: string): void {
    this.streams.set(member, { after: member.transcript.length, text: this.streamedBy(member) + text });
    this.progress.fire({ member, text });
  }

  /** The part of the member's reply that has streamed in so far. Empty once the reply is in its transcript. */
  streamedBy(member: Member): string {
    const stream = this.streams.get(member);
    return stream?.after === member.transcript.length ? stream.text : '';
  }

  /** The members whose agent is showing one of its own dialogs, and what each dialog asks. */
  dialogs(): { member: Member; text: string }[] {
    return [...this.current].flatMap(([member, { text, atDialog }]) => (atDialog ? [{ member, text }] : []));
  }

  of(member: Member): Activity | undefined {
    return this.current.get(member);
  }

  viewOf(member: Member): MemberView {
    const { state, whyReadOnly } = this.team;
    // If another process runs the team, only the journal shows that the member is waiting to retry.
    const retry = whyReadOnly?.kind === 'elsewhere' ? member.retry : undefined;
    return memberView(state, member, retry ? { status: 'waiting', text: retry.waitingFor } : this.current.get(member));
  }

  /** When the member began what it is doing now. */
  sinceOf(member: Member): number {
    const activity = this.current.get(member);
    return Math.max((activity && this.startTimes.get(activity)) ?? 0, member.spans.at(-1)?.since ?? 0);
  }
}
