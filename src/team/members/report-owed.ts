// A teammate owes a report for each instruction. These rules track whether it has reported, and reports.ts follows up.
import type { Change } from '../model/change';
import { nameKey } from '../model/names';
import { isTeammate, type Member } from '../model/state';

export function noteInstruction(change: Change, member: Member): void {
  if (!isTeammate(member) || !change.state.working.has(member)) return;
  change.emit({ type: 'duty-changed', member: member.name, duty: { reported: false, reminded: false }, fresh: true });
}

export function noteReport(change: Change, name: string): void {
  const reportOwed = change.state.members.get(nameKey(name))?.reportOwed;
  if (reportOwed && !reportOwed.reported)
    change.emit({ type: 'duty-changed', member: name, duty: { ...reportOwed, reported: true } });
}

export function clearReportOwed(change: Change, member: Member): void {
  if (member.reportOwed) change.emit({ type: 'duty-changed', member: member.name, duty: null });
}
