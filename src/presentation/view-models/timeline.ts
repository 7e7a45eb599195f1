// A team's time and spend, at no finer a grain than a screen can show.
import { amountText, type Measure } from '../../team/model/spend';
import { isHosted, type Member, type TeamState } from '../../team/model/state';
import type { Lane, Timeline } from '../../view-messages/board';
import { personOf } from '../members';
import { oneLine } from '../plain';

/** The number of steps that the period is divided into. */
const GRAIN = 400;
const MAX_NOTES = 50;
const NO_TIME = { working: 0, waiting: 0, idle: 0 };

function laneOf({ spans }: Member, from: number, to: number): Pick<Lane, 'bars' | 'totals'> {
  const bars: Lane['bars'] = [];
  const totals = { ...NO_TIME };
  let inBar = { ...NO_TIME };
  const step = (to - from) / GRAIN;
  for (const [index, { phase, since, task }] of spans.entries()) {
    const [start, end] = [Math.max(from, since), Math.min(to, spans[index + 1]?.since ?? to)];
    if (phase === 'gone' || end <= start) continue;
    totals[phase] += end - start;
    const last = bars.at(-1);
    const isNear = last !== undefined && start - last.to < step;
    // The reply that ends a turn has no task, but it belongs in the bar of the task that the member just completed.
    const goesOn = isNear && last.phase === phase && last.task === (task ?? last.task);
    if (!isNear || !(goesOn || end - last.from < step)) {
      bars.push({ phase, from: start, to: end, task });
      inBar = { ...NO_TIME, [phase]: end - start };
      continue;
    }
    last.to = end;
    inBar[phase] += end - start;
    // Spans that are too short to see are merged into one bar, which shows working or waiting, whichever took longer.
    if (!goesOn && phase !== 'idle' && inBar[phase] >= Math.max(inBar.working, inBar.waiting))
      Object.assign(last, { phase, task });
  }
  return { bars, totals };
}

function spendOf({ spending }: TeamState, from: number, to: number): Timeline['spend'] {
  const total = spending.at(-1);
  const measure: Measure = total?.cost ? 'cost' : total?.tokens ? 'tokens' : 'requests';
  const before = spending.findLast(({ at }) => at < from)?.[measure] ?? 0;
  const stepOf = (at: number): number => Math.floor(((at - from) / (to - from)) * GRAIN);
  const steps = new Map<number, [number, number]>();
  for (const point of spending) if (point.at >= from) steps.set(stepOf(point.at), [point.at, point[measure]]);
  const text = (amount: number): string => `${measure === 'requests' ? '' : 'about '}${amountText(measure, amount)}`;
  return { first: text(before), last: text(total?.[measure] ?? 0), points: [[from, before], ...steps.values()] };
}

/**
 * The timeline ends now if a member is in a turn, and otherwise when the last turn ended. Without a `period` it covers
 * all time.
 */
export function timelineOf(state: TeamState, now: number, period = Infinity): Timeline {
  const members = state.roster.filter(isHosted);
  const rests = members.map(({ spans }) => spans[spans.findLastIndex(isInTurn) + 1]?.since ?? now);
  const to = Math.max(state.createdAt + 1000, ...rests);
  const from = Math.max(state.createdAt, to - period);
  return {
    from,
    to,
    lanes: members.map((member) => ({ ...personOf(state, member.name), ...laneOf(member, from, to) })),
    notes: state.providerNotes
      .slice(-MAX_NOTES)
      .filter(({ at }) => at >= from)
      .map(({ at, text }) => ({ at, text: oneLine(text, 1000) })),
    spend: spendOf(state, from, to),
  };
}

const isInTurn = ({ phase }: Member['spans'][number]): boolean => phase === 'working' || phase === 'waiting';
