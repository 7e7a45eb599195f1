import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { InboxQuestion } from '../../src/view-messages/inbox';
import { Icon, Verbatim } from '../controls';
import { Markdown } from '../markdown';
import { Button } from '../toolkit';
import type { OnReply } from './message';
import { post } from './post';
import './queue.css';

/**
 * A request ignores clicks for this long after it appears or moves, because such a click was aimed at something else.
 */
const SETTLE_MS = 500;

interface Props {
  team: string;
  onReply: OnReply;
}

/** `place` changes whenever the request moves. */
function Request({ team, onReply, question, place }: Props & { question: InboxQuestion; place: string }): VNode {
  const { key, icon, sentence, quote = '', isDiff, isWhole, asker, choices = [], buttons } = question;
  const [settledAt, setSettledAt] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSettledAt(place), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [place]);

  function press(button: string): void {
    if (asker !== undefined && button === 'Reply') onReply(asker, { id: key, excerpt: quote.slice(0, 100) });
    else post({ type: 'press', team, question: key, button });
  }

  return (
    <article aria-label={sentence} class={isWhole ? 'whole' : undefined}>
      <p class="sentence">
        <Icon name={icon} />
        <span>{sentence}</span>
      </p>
      {quote &&
        (asker === undefined ? (
          <Verbatim text={quote} label="What is asked for" isDiff={isDiff} />
        ) : (
          <Markdown text={quote} team={team} member={asker} />
        ))}
      <div class={settledAt === place ? 'buttons' : 'buttons settling'}>
        {choices.map((text, choice) => (
          <button
            key={text}
            class="choice"
            dir="auto"
            onClick={() => post({ type: 'press', team, question: key, button: 'Reply', choice })}
          >
            {text}
          </button>
        ))}
        {buttons.map((button, index) => (
          <Button
            key={button}
            appearance={index === 0 && choices.length === 0 ? 'primary' : 'secondary'}
            onClick={() => press(button)}
          >
            {button}
          </Button>
        ))}
      </div>
    </article>
  );
}

/** All that waits for the user, and below it the waits for a provider. */
export function Queue({ questions, ...props }: Props & { questions: InboxQuestion[] }): VNode | null {
  if (questions.length === 0) return null;
  const asking = questions.filter(({ isRetry }) => !isRetry);
  const retries = questions.filter(({ isRetry }) => isRetry);
  const all = [...asking, ...retries];
  function requestOf(question: InboxQuestion): VNode {
    const index = all.indexOf(question);
    return (
      <Request key={question.key} {...props} question={question} place={`${index} ${all[index - 1]?.key ?? ''}`} />
    );
  }
  return (
    <div class="queue" tabIndex={-1}>
      {asking.length > 0 && (
        <section aria-labelledby="queue-title">
          <h2 id="queue-title">
            Waiting for you <span class="badge">{asking.length}</span>
          </h2>
          {asking.map(requestOf)}
        </section>
      )}
      {retries.length > 0 && (
        <section class="retries" aria-labelledby="retries-title">
          <h2 id="retries-title">Waiting for a provider</h2>
          {retries.map(requestOf)}
        </section>
      )}
    </div>
  );
}

/** The text of the requests that were added by the last update, for a screen reader to announce. */
export function useNewest(questions: InboxQuestion[]): string {
  const known = useRef<string[]>([]);
  const keys = questions.map(({ key }) => key);
  return useMemo(() => {
    const added = questions.filter(({ key }) => !known.current.includes(key));
    known.current = keys;
    return added.map(({ sentence, quote = '' }) => `${sentence} ${quote.slice(0, 200)}`).join(' ');
  }, [keys.join()]);
}
