// A member's transcript as a list of steps, in which a tool call and its result are one.
import type { Team } from '../../engine/team';
import { bodyOf } from '../../team/mail/receipts';
import type { ToolCall } from '../../team/model/events';
import type { Member, Entry, TeamState } from '../../team/model/state';
import { titleOfCall } from '../../tools/describe-call';
import type { Step, TranscriptParts } from '../../view-messages/transcript';
import { doingText, iconOf, personOf } from '../members';
import { oneLine, visible } from '../plain';
import { spendText } from '../spending';
import { modelText } from '../summaries';
import { previewOf } from './preview';

interface Call {
  kind: 'call';
  call: ToolCall;
  result?: Extract<Entry, { kind: 'result' }>;
}

export type Item =
  Call | { kind: 'mail' | 'reply'; from: string; text: string } | { kind: 'note'; title: string; text: string };

const INTERRUPTED = 'The reply ends where it was interrupted. The model sees the reply up to that point.';

/** Builds the steps incrementally, so that each transcript entry is processed only once. */
export class Steps {
  private readonly items: Item[] = [];
  private readonly open = new Map<string, Call>();
  private reached = 0;

  constructor(readonly member: Member) {}

  latest(): Item[] {
    const { transcript } = this.member;
    for (const entry of transcript.slice(this.reached)) this.add(entry);
    this.reached = transcript.length;
    return this.items;
  }

  private add(entry: Entry): void {
    const { items, open } = this;
    switch (entry.kind) {
      case 'briefing':
        items.push({ kind: 'note', title: 'Briefing', text: entry.text });
        break;
      case 'summary':
        items.push({ kind: 'note', title: 'Its context was compacted to this summary', text: entry.text });
        break;
      case 'mail':
        for (const message of entry.messages) items.push({ kind: 'mail', from: message.from, text: bodyOf(message) });
        break;
      case 'reply':
        if (entry.text.trim()) items.push({ kind: 'reply', from: this.member.name, text: entry.text });
        if (entry.isInterrupted) items.push({ kind: 'note', title: 'Interrupted', text: INTERRUPTED });
        for (const call of entry.calls) {
          const item: Call = { kind: 'call', call };
          open.set(call.id, item);
          items.push(item);
        }
        break;
      case 'result':
        Object.assign(open.get(entry.call) ?? {}, { result: entry });
        open.delete(entry.call);
    }
  }
}

/** String fields are shown as plain text, because a file's content is hard to read as JSON. */
function sectionsOf({ call: { input }, result }: Call): [string, string][] {
  const fields = typeof input === 'object' && input ? Object.entries(input) : [];
  return [
    ...fields.map(([name, value]): [string, string] => [
      name,
      typeof value === 'string' ? value : JSON.stringify(value),
    ]),
    ...(result ? [[result.failed ? 'error' : 'result', result.output] satisfies [string, string]] : []),
  ];
}

export function stepOf(state: TeamState, item: Item, isUnfolded: boolean): Step {
  if (item.kind === 'note') {
    return { kind: 'fold', title: item.title, state: 'note', sections: isUnfolded ? [['', visible(item.text)]] : [] };
  }
  if (item.kind === 'call') {
    return {
      kind: 'fold',
      title: visible(titleOfCall(item.call)),
      state: item.result ? (item.result.failed ? 'failed' : 'done') : 'open',
      sections: isUnfolded ? sectionsOf(item).map(([name, text]) => [visible(name.slice(0, 80)), visible(text)]) : [],
    };
  }
  const preview = previewOf(item.text);
  return {
    kind: 'speech',
    from: personOf(state, item.from),
    isMail: item.kind === 'mail',
    text: visible(isUnfolded ? item.text : preview),
    isLong: preview !== item.text,
  };
}

/** The heading of the transcript page. */
export function subjectOf(team: Team, member: Member): TranscriptParts['subject'] {
  const { id, state } = team;
  const view = team.viewOf(member);
  const about = [
    oneLine(state.name, 40),
    state.archived && 'archived',
    view.role,
    modelText(view),
    spendText(member.spend),
  ];
  return {
    ...personOf(state, member.name),
    team: id,
    icon: iconOf(team, member),
    doing: oneLine(doingText(team, member), 200),
    about: oneLine(about.filter(Boolean).join(' · '), 300),
  };
}
