// The evidence about a team's change: its attempts, check, review and warnings.
import type { ComponentChildren, VNode } from 'preact';
import type { Tone } from '../../src/view-messages/board';
import type { ShownAttempt, ShownCheck, ShownResult, ShownReview } from '../../src/view-messages/result';
import { Mark, Name, Verbatim } from '../controls';
import { Button } from '../toolkit';
import { running } from './post';
import type { Scene } from './scene';

const ICONS: Record<Tone, string> = { good: 'pass-filled', doubtful: 'warning', bad: 'error' };

export const ToneMark = ({ tone }: { tone: Tone | undefined }): VNode => (
  <Mark icon={tone ? ICONS[tone] : 'circle-large-outline'} tone={tone} />
);

const Exhibit = (props: { title: string; tone: Tone | undefined; children: ComponentChildren }): VNode => (
  <div class="exhibit">
    <ToneMark tone={props.tone} />
    <h3>{props.title}</h3>
    {props.children}
  </div>
);

export const Check = ({ title, check }: { title: string; check: ShownCheck }): VNode => (
  <Exhibit title={title} tone={check.tone}>
    <p>{check.summary}</p>
    {check.output && <Verbatim text={check.output} label={`${title}: output`} />}
  </Exhibit>
);

function Review({ team, review }: { team: string; review: ShownReview }): VNode {
  const { tone, summary, reviewer, findings, met } = review;
  return (
    <Exhibit title="Independent review" tone={tone}>
      <p>
        {summary}{' '}
        {reviewer !== undefined && (
          <button class="link" onClick={running('openTranscript', { team, member: reviewer })}>
            Open Transcript
          </button>
        )}
      </p>
      {findings.length > 0 && (
        <ul aria-label="Findings">
          {findings.map(({ text, isBlocking, path, place }) => (
            <li>
              <Mark icon={isBlocking ? 'error' : 'comment'} tone={isBlocking ? 'bad' : undefined} />
              <span>
                {isBlocking && <b>Blocking: </b>}
                <bdi>{text}</bdi>{' '}
                {path !== undefined && (
                  <button class="link" onClick={running('reviewChanges', { team, files: [path] })}>
                    {place}
                  </button>
                )}
              </span>
            </li>
          ))}
        </ul>
      )}
      {met.length > 0 && (
        <ul aria-label="Requirements that are met">
          {met.map(({ text, evidence }) => (
            <li>
              <Mark icon="check" tone="good" />
              <span>
                <bdi>{text}</bdi>
                <bdi class="grounds muted">{evidence}</bdi>
              </span>
            </li>
          ))}
        </ul>
      )}
    </Exhibit>
  );
}

function Attempt({ team, attempt }: { team: string; attempt: ShownAttempt }): VNode {
  const { task, runsOn, standing, tone, verdict, spend, hasChange, canBeTaken } = attempt;
  return (
    <li class="attempt" aria-label={attempt.name}>
      <div class="part-title">
        <Name person={attempt} />
        <bdi class="muted clipped">{runsOn}</bdi>
      </div>
      <p class="verdict">
        <ToneMark tone={tone} />
        {standing}
      </p>
      <bdi>{verdict}</bdi>
      <p class="muted">{spend}</p>
      <div class="buttons">
        {hasChange && (
          <Button appearance="secondary" onClick={running('reviewChanges', { team, task })}>
            Open Diff
          </Button>
        )}
        {canBeTaken && (
          <Button appearance="secondary" onClick={running('takeAttempt', { team, task })}>
            Take
          </Button>
        )}
      </div>
    </li>
  );
}

interface Props {
  scene: Scene;
  result: ShownResult;
  /** The user has chosen only some of the files. */
  isPart: boolean;
}

export function Evidence({ scene: { team }, result, isPart }: Props): VNode | null {
  const { check, review, attempts, cautions } = result;
  if (!check && !review && attempts.length + cautions.length === 0) return null;
  return (
    <section aria-label="Evidence">
      <h2>Evidence</h2>
      {attempts.length > 0 && (
        <ul class="attempts" aria-label="Attempts">
          {attempts.map((attempt) => (
            <Attempt key={attempt.task} team={team.id} attempt={attempt} />
          ))}
        </ul>
      )}
      {check && <Check title={isPart ? 'Check of the whole change' : 'Check'} check={check} />}
      {review && <Review team={team.id} review={review} />}
      {cautions.map(({ heading, lines }) => (
        <Exhibit key={heading} title={heading} tone="doubtful">
          <ul>
            {lines.map((line) => (
              <li>
                <bdi>{line}</bdi>
              </li>
            ))}
          </ul>
        </Exhibit>
      ))}
    </section>
  );
}
