// A teammate owes a report for each instruction. These rules follow that debt; turns.ts collects it.
import type { Change } from '../model/change';
import { nameKey } from '../model/names';
import { isTeammate, type Member } from '../model/state';

export function noteInstruction(change: Change, member: Member): void {
  if (!isTeammate(member) || !change.state.working.has(member)) return;
  change.emit({ type: 'duty-changed', member: member.name, duty: { reported: false, reminded: false }, fresh: true });
}

export function noteReport(change: Change, name: string): void {
  const duty = change.state.members.get(nameKey(name))?.duty;
  if (duty && !duty.reported) change.emit({ type: 'duty-changed', member: name, duty: { ...duty, reported: true } });
}

export function clearDuty(change: Change, member: Member): void {
  if (member.duty) change.emit({ type: 'duty-changed', member: member.name, duty: null });
}
