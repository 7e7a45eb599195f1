// The user's conversation with the lead, interleaved with the team's events. Each entry of the history is processed
// only once.
import type { Team } from '../../engine/team';
import { LEAD, USER } from '../../team/model/names';
import { known, openGoal, type Message, type Moment, type TeamState } from '../../team/model/state';
import { titleOfCall } from '../../tools/describe-call';
import type { List, Stretch } from '../../view-messages/page';
import type { ShownMoment } from '../../view-messages/team-page';
import { personOf } from '../members';
import { oneLine, visible } from '../plain';
import { lineOf } from './event-lines';
import { rowsOf } from './mirror';
import { previewOf } from './preview';

const MAX_CALLS = 6;

type Speech = Extract<ShownMoment, { kind: 'speech' }>;
type Reply = Extract<Moment, { kind: 'reply' }>['entry'];

function aboutMail({ from, to, state, delivery }: Message, isBroadcast = false): string {
  if (from !== USER) return delivery === 'wakeup' ? 'asks you' : from === LEAD ? '' : 'to you';
  if (isBroadcast) return 'to everyone';
  return [to !== LEAD && `to ${to}`, state === 'queued' && 'queued'].filter(Boolean).join(' · ');
}

/** A goal that arrived as mail has no history entry of its own, so the message stands for it. */
const givesLastGoal = ({ goals }: TeamState, moment: Moment): boolean =>
  moment.kind === 'goal' ||
  (moment.kind === 'mail' && moment.message.from === USER && moment.message.content === goals.at(-1)?.text);

export class Conversation {
  private readonly shown: Moment[] = [];
  private reached = 0;
  private lastGoal?: Moment;

  /** Calls for which `onlyCoordinates` is true are left out, because their effects appear as lines of their own. */
  constructor(
    readonly state: TeamState,
    private readonly onlyCoordinates: (tool: string) => boolean,
  ) {}

  /** `terms` says what the open goal runs on and may cost. */
  latest(team: Team, stretch: Stretch | undefined, terms: () => string): { list: List; rows: [string, ShownMoment][] } {
    const { state, shown } = this;
    for (const moment of state.history.slice(this.reached)) {
      if (this.isWorthShowing(moment)) shown.push(moment);
      if (givesLastGoal(state, moment)) this.lastGoal = moment;
    }
    this.reached = state.history.length;
    const lead = state.members.get(LEAD);
    const streamed = lead ? team.activities.streamedBy(lead) : '';
    const list = { id: state.id, count: shown.length + Number(streamed.trim() !== '') };
    const rows = rowsOf(list, stretch, (index, isUnfolded) => {
      const moment = shown[index];
      if (!moment) return this.speech(LEAD, streamed, true);
      const row = this.rowOf(moment, isUnfolded);
      return moment === this.lastGoal && openGoal(state) ? { ...row, terms: visible(terms()) } : row;
    });
    return { list, rows };
  }

  private isWorthShowing(moment: Moment): boolean {
    if (moment.kind === 'reply') return moment.entry.text.trim() !== '' || this.callsOf(moment.entry).length > 0;
    return moment.kind === 'mail' || moment.kind === 'goal' || lineOf(this.state, moment) !== undefined;
  }

  private callsOf({ calls }: Reply): string[] {
    const own = calls.filter(({ name }) => !this.onlyCoordinates(name));
    const titles = own.slice(0, MAX_CALLS).map((call) => visible(titleOfCall(call)));
    return own.length > MAX_CALLS ? [...titles, `and ${own.length - MAX_CALLS} more`] : titles;
  }

  /** The lead's text is never collapsed. */
  private speech(from: string, text: string, isUnfolded: boolean): Speech {
    const preview = from === LEAD ? text : previewOf(text);
    return {
      kind: 'speech',
      from: personOf(this.state, from),
      about: '',
      text: visible(isUnfolded ? text : preview),
      isLong: preview !== text,
      calls: [],
    };
  }

  private rowOf(moment: Moment, isUnfolded: boolean): ShownMoment {
    const { at } = moment;
    switch (moment.kind) {
      case 'goal':
        return { ...this.speech(USER, moment.text, isUnfolded), at, about: 'goal' };
      case 'mail': {
        const { message, isBroadcast } = moment;
        return {
          ...this.speech(message.from, message.content, isUnfolded),
          at,
          about: aboutMail(message, isBroadcast),
        };
      }
      case 'reply': {
        const { entry } = moment;
        const about = entry.isInterrupted ? 'interrupted' : '';
        return { ...this.speech(LEAD, entry.text.trim(), true), at, about, calls: this.callsOf(entry) };
      }
      default: {
        const line = known(lineOf(this.state, moment), 'a line');
        return { kind: 'event', at, ...line, text: oneLine(line.text, 300) };
      }
    }
  }
}
