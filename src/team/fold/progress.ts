// The counters that detect a loop. They record what a member has done since it last made progress.
import type { Envelope, ToolCall } from '../model/events';
import { MUSTER, nameKey, USER } from '../model/names';
import { isHosted, type Member, type OpenCall, type TeamState } from '../model/state';

export const signatureOf = ({ name, input }: ToolCall): string => `${name} ${JSON.stringify(input)}`;

/**
 * Resets the counters. Progress means changing the board or a file, running a command successfully, reading something
 * new, or starting another member.
 */
export function noteProgress(state: TeamState, name: string): void {
  const member = state.members.get(nameKey(name));
  if (!member) return;
  member.chatter.length = 0;
  member.failures.clear();
}

export function releaseMember(state: TeamState, member: Member): void {
  member.hold = undefined;
  member.echo.times = 0;
  noteProgress(state, member.name);
}

/**
 * Each message counts one higher than the last one that its sender received, so a cycle among any number of members is
 * detected like one between two.
 */
export function noteMail(state: TeamState, { from, to }: Pick<Envelope, 'from' | 'to'>): void {
  const sender = state.members.get(nameKey(from));
  const recipient = state.members.get(nameKey(to));
  if (!recipient || from === MUSTER) return;
  if (from === USER) releaseMember(state, recipient);
  else recipient.chatter = { length: sender && isHosted(sender) ? sender.chatter.length + 1 : 0, with: from };
}

export function noteReply(member: Member, made: OpenCall[]): void {
  const calls = made.every(({ kind }) => kind === 'repeatable') ? made.map(signatureOf).join(', ') : '';
  const isEcho = calls !== '' && calls === member.echo.calls;
  member.echo = { calls, times: isEcho ? member.echo.times + 1 : 1 };
}

export function noteResult(state: TeamState, member: Member, call: OpenCall, failed: boolean): void {
  // An agent's own steps are known only by their titles, which say too little to tell that two are the same.
  const isStep = call.kind === 'step';
  if (!failed && (call.started || isStep)) noteProgress(state, member.name);
  if (!failed || isStep) return;
  const signature = signatureOf(call);
  member.failures.set(signature, (member.failures.get(signature) ?? 0) + 1);
}
