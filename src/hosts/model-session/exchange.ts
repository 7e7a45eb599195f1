// Records one request and its reply in the journal. The request is either the member's next step or a compaction.
import type { Environment } from '../../engine/ports/environment';
import type { TeamForMembers } from '../../engine/ports/team-for-members';
import type { ModelInfo, ModelRequest, ToolSpec, Usage } from '../../models/port';
import { BYTES_PER_TOKEN, bytesInRequest, costOf, estimateTokens, tokensIn } from '../../models/usage';
import { settleCharge, countRequest, mayRequest, type PendingCharge } from '../../team/budget';
import { notify } from '../../team/mail/mailbox';
import { dueMail, hasMailDue, markDelivered } from '../../team/mail/receipts';
import { callKindOf } from '../../team/members/tool-limits';
import { endTurn, failMember } from '../../team/members/turn-endings';
import type { Change } from '../../team/model/change';
import type { Charge } from '../../team/model/events';
import { isTurnUntouched, nextCallId, type Member } from '../../team/model/state';
import type { Toolbox } from '../../tools/toolbox';
import { briefingAfterCompaction, briefingUpdate, firstBriefing, type Setting } from '../briefing';
import type { Background } from '../briefing/background';
import { closingTextOf } from './closing-call';
import { planCompaction, type Compaction } from './compaction';
import { conversationOf, cutTo } from './conversation';
import { showGoalImages } from './images';
import type { Reply } from './reply';
import type { RequestLimiter } from './request-limiter';
import { afterCutReply, callsOf, wholeTextOf } from './unfinished-replies';

const MAX_TOOLS = 128;

export interface SessionContext {
  team: TeamForMembers;
  member: Member;
  env: Pick<Environment, 'settings' | 'workspace' | 'hosts' | 'models' | 'listPrice' | 'now' | 'sleep' | 'log'>;
  toolbox: Toolbox;
  limiter: RequestLimiter;
  /** The machine and its shell, as the prompt describes them. */
  machine: string;
}

/** Only model sessions are told about skills, because an agent CLI finds them by itself. */
export type SessionBackground = Background & { skills: string[] };

export interface Exchange {
  info: ModelInfo;
  request: ModelRequest;
  compaction?: Compaction;
  pendingCharge: PendingCharge;
}

/** The reply to a compaction, and what the prompt that follows it is made of. */
export interface Notes {
  info: ModelInfo;
  compaction: Compaction;
  text: string;
  background: SessionBackground;
}

const toolsOf = ({ team, member, toolbox }: SessionContext): ToolSpec[] => toolbox.offeredTo(team, member.name);

function settingOf(
  session: SessionContext,
  info: ModelInfo,
  background: SessionBackground,
  offered: ToolSpec[],
): Setting & { room: number } {
  const tools = offered.map(({ name }) => name);
  return {
    ...background,
    machine: [
      session.machine,
      `Your tools: ${tools.join(', ')}.`,
      ...(tools.includes('read_file') ? background.skills : []),
    ].join('\n'),
    room: session.limiter.roomOf(info),
  };
}

const chargeFor = ({ team, env }: SessionContext, { ref }: ModelInfo, usage: Usage): Charge => ({
  tokens: usage.input + usage.output,
  cost: costOf(usage, team.settings().prices[ref] ?? env.listPrice(ref)),
});

/**
 * Briefing, mail and the count of the request are one record, stored before the request goes out.
 * `background` is given for a member that has had no briefing yet.
 */
export function openExchange(
  change: Change,
  session: SessionContext,
  info: ModelInfo,
  background: SessionBackground | undefined,
): Exchange | undefined {
  const { team, member, limiter } = session;
  const { state } = change;
  const settings = team.settings();
  if (isTurnUntouched(member) && !hasMailDue(state, member)) {
    // The mail that started this turn was read in the meantime.
    endTurn(change, member, '');
    return undefined;
  }
  if (!mayRequest(change, member, settings)) return undefined;

  const tools = toolsOf(session);
  const text = background
    ? firstBriefing(state, member, settingOf(session, info, background, tools))
    : briefingUpdate(state, member);
  if (text) change.emit({ type: 'briefed', member: member.name, text, edition: state.edition });
  showGoalImages(change, member);
  const room = limiter.roomOf(info);
  const mail = dueMail(state, member, Math.floor(room / 4));
  if (mail) markDelivered(change, member, mail);

  const { thinking, thinkingApplied } = member.profile;
  const messages = conversationOf(member, room);
  const step = { messages, tools, thinking: thinkingApplied ? thinking : undefined };
  if (tools.length > MAX_TOOLS) {
    const error = `This member has ${tools.length} tools, but a request may hold only ${MAX_TOOLS}. List fewer tools in muster.memberTools or in its role.`;
    failMember(change, member, error);
    return undefined;
  }
  const stepBytes = bytesInRequest(step);
  const compaction = planCompaction(member, stepBytes, room);
  const request = compaction?.request ?? step;
  const bytes = compaction ? bytesInRequest(request) : stepBytes;
  if (bytes > room) {
    limiter.forgetRoom(info);
    const tokens = Math.floor(room / BYTES_PER_TOKEN);
    failMember(
      change,
      member,
      `The context of ${info.ref} holds only ${tokens} tokens, which is too small for this work. Move the member to a model with a larger context.`,
    );
    return undefined;
  }
  const estimate = chargeFor(session, info, { input: tokensIn(bytes), output: 0 });
  return { info, request, compaction, pendingCharge: countRequest(change, member, settings, estimate) };
}

/**
 * Charges the budget for what arrived. No `reply` means that the provider refused the request, which uses no tokens.
 */
export function meter(
  change: Change,
  session: SessionContext,
  { info, pendingCharge }: Exchange,
  reply: Reply | undefined,
): void {
  const { text, calls, usage } = reply ?? {};
  const used = usage ?? { input: pendingCharge.estimate?.tokens ?? 0, output: estimateTokens({ text, calls }) };
  const total = reply ? chargeFor(session, info, used) : { tokens: 0 };
  settleCharge(change, pendingCharge, session.team.settings(), total, !reply || usage !== undefined);
}

export function storeReply(change: Change, { member, toolbox }: SessionContext, reply: Reply): void {
  const { text, calls, thoughts, isCut } = reply;
  const numbered = callsOf(reply).map((call, index) => ({
    id: nextCallId(change.state, index),
    ...call,
    kind: callKindOf(toolbox.get(call.name)),
  }));
  change.emit({ type: 'replied', member: member.name, text, calls: numbered, thoughts });
  if (isCut && closingTextOf(member) === undefined) notify(change, member.name, 'quiet', afterCutReply(reply));
  else if (calls.length === 0) endTurn(change, member, wholeTextOf(member));
}

export function storeNotes(
  change: Change,
  session: SessionContext,
  { info, compaction, text, background }: Notes,
): void {
  const { state } = change;
  change.emit({
    type: 'compacted',
    member: session.member.name,
    dropped: compaction.dropped,
    summary: cutTo(text.trim(), compaction.maxBytes),
    prompt: briefingAfterCompaction(state, session.member, settingOf(session, info, background, toolsOf(session))),
    edition: state.edition,
  });
}
