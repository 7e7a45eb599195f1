import type { VNode } from 'preact';
import type { Lane, Timeline } from '../../src/view-messages/board';
import { Empty, Icon, Name, tint } from '../controls';
import { ArrowKeys } from './arrow-keys';
import { post } from './post';
import type { Scene } from './scene';
import './timeline.css';

const PHASES = ['working', 'waiting', 'idle'] as const;
const TICKS = [0, 0.25, 0.5, 0.75, 1];
const DAY_MS = 86_400_000;

function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** The position of a time on the axis, from 0 to 100. */
const placeOf = ({ from, to }: Timeline, time: number): number => (100 * (time - from)) / (to - from);

function LaneRow({ scene, timeline, lane }: { scene: Scene; timeline: Timeline; lane: Lane }): VNode {
  const { name, bars, totals } = lane;
  const summary = PHASES.map((phase) => `${phase} ${duration(totals[phase])}`).join(', ');
  return (
    <li class="lane" style={tint(lane)}>
      <button
        data-stop={`@${name}`}
        aria-label={`${name}: ${summary}`}
        title={`${summary}\nOpen Transcript`}
        onClick={() => post({ type: 'run', command: 'openTranscript', team: scene.team.id, member: name })}
      >
        <Name person={lane} />
      </button>
      <div class="track">
        {bars.map(({ phase, from, to, task }) => {
          const [left, right] = [placeOf(timeline, from), placeOf(timeline, to)];
          const title = [phase, duration(to - from), task].filter(Boolean).join(' · ');
          const look = { class: `bar ${phase}`, title, style: { left: `${left}%`, width: `${right - left}%` } };
          return task === undefined ? (
            <span key={from} {...look} />
          ) : (
            <button
              key={from}
              {...look}
              data-stop={`${name} ${from}`}
              aria-label={title}
              onClick={() => scene.onOpen(task)}
            >
              <span>{task}</span>
            </button>
          );
        })}
      </div>
      <span class="total muted" aria-hidden="true">
        {duration(totals.working)}
      </span>
    </li>
  );
}

function SpendRow({ timeline }: { timeline: Timeline }): VNode {
  const { first, last, points } = timeline.spend;
  const [least, most] = [points[0]?.[1] ?? 0, Math.max(...points.map(([, amount]) => amount))];
  const heightOf = (amount: number): number => 100 - (98 * (amount - least)) / (most - least || 1);
  const line = `M0,100${points.map(([time, amount]) => `H${placeOf(timeline, time)}V${heightOf(amount)}`).join('')}H100`;
  return (
    <div class="lane spend">
      <span>Spend</span>
      <div class="track" role="img" aria-label={`Spend went from ${first} to ${last}`}>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none">
          <path class="area" d={`${line}V100z`} />
          <path class="line" d={line} />
        </svg>
        <span>{least > 0 && least < most ? `${first} to ${last}` : last}</span>
      </div>
    </div>
  );
}

/** Each note is a mark on the axis of time, and a line below it. */
function ProviderNotes({ timeline, clock }: { timeline: Timeline; clock: Intl.DateTimeFormat }): VNode | null {
  const { notes } = timeline;
  if (notes.length === 0) return null;
  return (
    <section class="notes" aria-label="Provider failures">
      <div class="lane" aria-hidden="true">
        <span>Providers</span>
        <div class="track">
          {notes.map(({ at, text }) => (
            <span class="mark" title={text} style={{ left: `${placeOf(timeline, at)}%` }}>
              <Icon name="triangle-up" />
            </span>
          ))}
        </div>
      </div>
      <ul>
        {notes.map(({ at, text }) => (
          <li>
            <span class="muted">{clock.format(at)}</span>
            <span>{text}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function TimelineView({ scene, timeline }: { scene: Scene; timeline: Timeline }): VNode {
  const { from, to, lanes } = timeline;
  if (lanes.every(({ totals }) => totals.working + totals.waiting === 0))
    return <Empty icon="history">Nobody has worked yet. Each member gets a lane here.</Empty>;
  const clock = new Intl.DateTimeFormat([], {
    dateStyle: to - from > DAY_MS ? 'short' : undefined,
    timeStyle: to - from > DAY_MS / 48 ? 'short' : 'medium',
  });
  return (
    <>
      <ArrowKeys class="timeline">
        <div class="lane axis muted" aria-hidden="true">
          <span />
          <div class="track">
            {TICKS.map((share) => (
              <span>{clock.format(from + share * (to - from))}</span>
            ))}
          </div>
          <span class="total">Worked</span>
        </div>
        <ul aria-label="Members over time">
          {lanes.map((lane) => (
            <LaneRow key={lane.name} scene={scene} timeline={timeline} lane={lane} />
          ))}
        </ul>
        <SpendRow timeline={timeline} />
        <ProviderNotes timeline={timeline} clock={clock} />
      </ArrowKeys>
      <p class="hint legend muted" style={tint(undefined)}>
        {PHASES.map((phase) => (
          <span>
            <span class={`bar ${phase}`} />
            {phase}
          </span>
        ))}
      </p>
    </>
  );
}
