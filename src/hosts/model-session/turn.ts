// The tool loop. Each step is read from the team's state and stored before the next, so resuming is the same as going on.
import type PQueue from 'p-queue';
import type { Team } from '../../engine/team';
import { unlessAborted } from '../../engine/unless-aborted';
import type { Model, ModelRequest } from '../../models/port';
import { mayRequest, pause } from '../../team/budget';
import type { Change, Decision } from '../../team/change';
import { dueMail, hasMailDue, markDelivered } from '../../team/receipts';
import { isActive, isTurnUntouched, nextCallId, type Member, type OpenCall } from '../../team/state';
import { endTurn, failMember } from '../../team/turn-endings';
import { OUTCOME_UNKNOWN } from '../../team/turns';
import { describeCall } from '../../tools/describe-call';
import type { Toolbox } from '../../tools/toolbox';
import { briefingUpdate, firstBriefing } from '../briefing';
import { CHARS_PER_TOKEN, conversationOf } from './conversation';
import { collectReply, type Reply } from './reply';
import { respondTo } from './setbacks';

export interface Seat {
  team: Team;
  member: Member;
  toolbox: Toolbox;
  /** The team's requests in flight. */
  slots: PQueue;
  /** The machine and its shell, as the prompt describes them. */
  workplace: string;
}

export class Turn {
  private readonly number: number;
  private readonly aborter = new AbortController();
  private readonly signal = this.aborter.signal;

  constructor(private readonly seat: Seat) {
    this.number = seat.member.turn;
  }

  /** False once the turn has ended, however that came about. */
  get isOpen(): boolean {
    const { team, member } = this.seat;
    return !team.closed.aborted && team.state.working.has(member) && member.turn === this.number;
  }

  get canGoOn(): boolean {
    const { team, member } = this.seat;
    return this.isOpen && !this.signal.aborted && isActive(team.state) && member.life === 'live';
  }

  abort(): void {
    this.aborter.abort();
  }

  /** Runs until the turn ends or the team pauses. */
  async run(): Promise<void> {
    const { team, member } = this.seat;
    try {
      while (this.canGoOn) {
        const [call] = member.openCalls;
        await (call ? this.callTool(call) : this.askModel());
      }
    } catch (error) {
      if (this.signal.aborted || !this.isOpen) return;
      team.logError(error);
      await this.commit((change) => failMember(change, member, String(error)));
    } finally {
      team.showActivity(member, undefined);
    }
  }

  /** A turn that has ended changes nothing, whatever it was in the middle of. */
  private commit<T>(decide: Decision<T>): Promise<T | undefined> {
    const { team, member } = this.seat;
    return team.commit(member.name, (change) => (this.isOpen ? decide(change) : undefined));
  }

  private async callTool(open: OpenCall): Promise<void> {
    const { team, member, toolbox } = this.seat;
    if (open.started) {
      await this.commit((change) =>
        change.emit({
          type: 'call-finished',
          member: member.name,
          call: open.id,
          output: OUTCOME_UNKNOWN,
          failed: true,
        }),
      );
      return;
    }
    team.showActivity(member, { status: 'working', text: describeCall(open) });
    const { signal } = this;
    await unlessAborted(toolbox.call(open.name, open.input, { team, caller: member.name, open, signal }), signal);
  }

  private async askModel(): Promise<void> {
    const { team, member, slots } = this.seat;
    const { env } = team;
    for (let attempt = 0; this.canGoOn; attempt++) {
      const ref = member.profile.model ?? '';
      try {
        team.showActivity(member, { status: 'waiting', text: 'its model' });
        const model = await unlessAborted(env.models.open(ref, this.signal), this.signal);
        slots.concurrency = env.settings().maxRunning;
        team.showActivity(member, { status: 'waiting', text: 'a free slot' });
        const reply = await slots.add(() => this.request(model), { signal: this.signal });
        if (reply) await this.commit((change) => this.store(change, reply));
        return;
      } catch (error) {
        if (this.signal.aborted || !this.isOpen) return;
        env.log.warn(`${team.state.name}: a request of ${member.name} to ${ref} failed: ${String(error)}`);
        const response = respondTo(error, ref, attempt);
        if (response.kind === 'pause')
          return this.commit((change) => pause(change, { cause: 'model', detail: response.detail }));
        if (response.kind === 'fail') return this.commit((change) => failMember(change, member, response.error));
        team.showActivity(member, { status: 'waiting', text: response.waitingFor });
        await env.sleep(response.afterMs, this.signal);
      }
    }
  }

  private async request(model: Model): Promise<Reply | undefined> {
    const { team, member } = this.seat;
    team.showActivity(member, { status: 'working', text: 'thinking' });
    const request = await this.commit((change) => this.prepare(change, model));
    return request && collectReply(model, request, this.signal, (text) => team.showText(member, text));
  }

  /** Briefing, mail and the count of the request are one record, stored before the request goes out. */
  private prepare(change: Change, { info }: Model): ModelRequest | undefined {
    const { team, member, toolbox, workplace } = this.seat;
    const { state } = change;
    if (!this.canGoOn) return undefined;
    if (isTurnUntouched(member) && !hasMailDue(state, member)) {
      // The mail that started this turn was read in the meantime.
      endTurn(change, member, '');
      return undefined;
    }
    if (!mayRequest(change, team.env.settings().requestBudget)) return undefined;

    const tools = toolbox.offeredTo(team, member.name);
    const setting = `${workplace}\nYour tools: ${tools.map(({ name }) => name).join(', ')}.`;
    const text =
      member.briefedOn === undefined
        ? firstBriefing(state, member, setting, team.env.hosts.installed())
        : briefingUpdate(state, member);
    if (text) change.emit({ type: 'briefed', member: member.name, text, edition: state.edition });
    const mail = dueMail(state, member, Math.floor((info.maxInputTokens * CHARS_PER_TOKEN) / 4));
    if (mail) markDelivered(change, member, mail);

    const { thinking, thinkingApplied } = member.profile;
    const request = { messages: conversationOf(member), tools, thinking: thinkingApplied ? thinking : undefined };
    // Some providers silently drop the oldest messages, instructions first, from a request that is too long.
    if (JSON.stringify(request).length / CHARS_PER_TOKEN > info.maxInputTokens) {
      const error = `Its history no longer fits the ${info.maxInputTokens} tokens of ${info.ref}. Use a model with a larger context, or a new member.`;
      failMember(change, member, error);
      return undefined;
    }
    change.emit({ type: 'request-started', member: member.name });
    return request;
  }

  private store(change: Change, { text, calls }: Reply): void {
    const { member } = this.seat;
    const numbered = calls.map((call, index) => ({ id: nextCallId(change.state, index), ...call }));
    change.emit({ type: 'replied', member: member.name, text, calls: numbered });
    if (calls.length === 0) endTurn(change, member, text);
  }
}
