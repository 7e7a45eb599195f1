// A judge is a subagent that Muster itself starts, with a fresh context. It answers with one call of its verdict tool,
// and works on a disposable copy of the files. If anything prevents a verdict, the judge is stopped and the team goes
// on.
import { notify } from '../mail/mailbox';
import type { Change } from '../model/change';
import type { Profile } from '../model/events';
import { MUSTER } from '../model/names';
import { inboxOf, memberOf, type Member } from '../model/state';
import { stopMember } from './roster';

const TOOLS = ['read_file', 'search_files', 'run_command'];
const HURRY_AT = 8;
const MAX_REPLIES = 12;

export type JudgeModel = Pick<Profile, 'host' | 'model' | 'thinking' | 'thinkingApplied'>;

export interface JudgeBrief {
  /** The word used in the judge's name, such as "reviewer". */
  kind: string;
  model: JudgeModel;
  description: string;
  /** Its whole prompt. */
  instructions: string;
  /** What it is to judge, which it gets as mail. */
  material: string;
  /** The commit that is checked out in the judge's folder. */
  commit: string;
  verdictTool: string;
}

function firstFree(prefix: string, isTaken: (name: string) => boolean): string {
  let number = 1;
  while (isTaken(`${prefix}${number}`)) number++;
  return `${prefix}${number}`;
}

export function startJudge(
  change: Change,
  { kind, model, material, commit, verdictTool, ...rest }: JudgeBrief,
): Member {
  const { members, judges } = change.state;
  const name = firstFree(`${MUSTER}.${kind}-`, (one) => members.has(one));
  // A later judge takes over the worktree, and so needs no new setup.
  const holder = firstFree(`${MUSTER}.`, (one) => [...judges].some(({ profile }) => profile.judge?.holder === one));
  const { description, instructions } = rest;
  const judge = { verdictTool, commit, holder };
  change.emit({ type: 'member-added', profile: { ...model, name, parent: MUSTER, description, instructions, judge } });
  startTurn(change, name, material);
  return memberOf(change.state, name);
}

function startTurn(change: Change, member: string, mail: string): void {
  notify(change, member, 'wakeup', mail);
  change.emit({ type: 'turn-started', member });
}

/** For a verdict tool's `offeredTo`. */
export const isVerdictToolOf =
  (tool: string) =>
  (_team: string, { judge }: Profile): boolean =>
    judge?.verdictTool === tool;

export const isBeyondJudge = ({ judge }: Profile, tool: string): boolean =>
  judge !== undefined && tool !== judge.verdictTool && !TOOLS.includes(tool);

/** Called by a verdict tool. The judge is stopped once that call has its result. */
export function dismissJudge(change: Change, { name }: Member): void {
  change.emit({ type: 'member-leaving', member: name });
}

/** The reason why a judge that has stopped gave no verdict. */
export const whyNoVerdict = ({ error }: Member): string => (error ?? 'It was stopped').replace(/\.?$/, '.');

/** Keeps every judge at work or ends it, so that none is ever idle or held. */
export function settleJudges(change: Change): void {
  const { state } = change;
  for (const judge of [...state.judges]) {
    const { name, life, hold, lastTurn, profile } = judge;
    const tool = profile.judge?.verdictTool ?? '';
    if (state.archived || life === 'leaving' || lastTurn?.interrupted) stopMember(change, judge);
    else if (hold !== undefined) stopMember(change, judge, hold);
    else if (state.working.has(judge)) limitSteps(change, judge, tool);
    else if (judge.turn === 1) startTurn(change, name, `Nobody reads your text. Give your verdict now, with ${tool}.`);
    else stopMember(change, judge, 'It gave no verdict, even after a reminder.');
  }
}

function limitSteps(change: Change, judge: Member, tool: string): void {
  const { name, transcript, openCalls } = judge;
  if (openCalls.length > 0 || transcript.at(-1)?.kind !== 'result') return;
  const replies = transcript.filter(({ kind }) => kind === 'reply').length;
  if (replies >= MAX_REPLIES) stopMember(change, judge, `It gave no verdict in ${MAX_REPLIES} requests.`);
  else if (replies === HURRY_AT && inboxOf(change.state, name).queued.size === 0)
    notify(change, name, 'quiet', `Your time is nearly up. Call ${tool} in your next reply, with what you know.`);
}
