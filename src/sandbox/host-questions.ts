// Decides which hosts the running commands may reach. An answer lasts until all of those commands have ended.
import { setTimeout } from 'node:timers/promises';
import { isHostAmong, isHostPattern } from '../workspace/hosts';
import { sleepAwake } from '../workspace/sleep-awake';
import type { Policy } from './port';

/** After a first host is tried, Muster waits this long for others, so that it can ask about them together. */
const GATHER_MS = 200;
/** Hosts beyond this number are refused without asking. */
const MAX_HOSTS = 100;
const SLICE_MS = 1000;

export class HostQuestions {
  private readonly answers = new Map<string, Promise<boolean>>();
  private readonly over = new AbortController();
  private readonly unanswered = new Set<Promise<unknown>>();
  private gathering?: { hosts: string[]; allowed: Promise<string[]> };

  constructor(private readonly policy: () => Policy) {}

  async mayReach(host: string): Promise<boolean> {
    if (isHostAmong(host, this.policy().allowed?.hosts ?? [])) return true;
    let answer = this.answers.get(host);
    if (!answer) {
      if (!isHostPattern(host) || host.includes('*') || this.answers.size >= MAX_HOSTS) return false;
      this.answers.set(host, (answer = this.ask(host)));
    }
    return answer;
  }

  /** Like `sleepAwake`, but the time in which a question waits does not count. */
  readonly sleep = async (ms: number, signal?: AbortSignal): Promise<void> => {
    for (let left = ms; left > 0; left -= SLICE_MS) {
      await sleepAwake(Math.min(left, SLICE_MS), signal);
      while (this.unanswered.size > 0) await Promise.allSettled(this.unanswered);
    }
    signal?.throwIfAborted();
  };

  end(): void {
    this.over.abort();
  }

  private async ask(host: string): Promise<boolean> {
    const { askAboutHosts } = this.policy();
    if (!askAboutHosts) return false;
    if (!this.gathering) {
      const { signal } = this.over;
      const hosts: string[] = [];
      const allowed = setTimeout(GATHER_MS, undefined, { signal })
        .then(() => {
          this.gathering = undefined;
          return askAboutHosts(hosts, signal);
        })
        .catch((): string[] => [])
        .finally(() => this.unanswered.delete(allowed));
      this.unanswered.add(allowed);
      this.gathering = { hosts, allowed };
    }
    const { hosts, allowed } = this.gathering;
    hosts.push(host);
    return (await allowed).includes(host);
  }
}
