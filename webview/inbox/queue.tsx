import type { VNode } from 'preact';
import type { InboxPrompt } from '../../src/view-messages/inbox';
import { Icon, Verbatim } from '../controls';
import { Markdown } from '../markdown';
import { Button } from '../toolkit';
import type { OnReply } from './message';
import { post } from './post';

/** All that waits for the user. */
export function Queue({
  team,
  prompts,
  onReply,
}: {
  team: string;
  prompts: InboxPrompt[];
  onReply: OnReply;
}): VNode | null {
  if (prompts.length === 0) return null;

  function press(
    { key, asker, quote = '' }: InboxPrompt,
    button: string,
    { detail: clicks, currentTarget }: MouseEvent,
  ): void {
    // The second half of a double click would land on the request that has moved up.
    if (clicks > 1) return;
    if (asker !== undefined && button === 'Reply') {
      onReply(asker, { id: key, excerpt: quote.slice(0, 100) });
      return;
    }
    // The button is about to go. The focus stays in the queue, on nothing that a second key could answer.
    if (currentTarget instanceof Element) currentTarget.closest('section')?.focus();
    post({ type: 'press', team, prompt: key, button });
  }

  return (
    <section class="queue" aria-labelledby="queue-title" tabIndex={-1}>
      <h2 id="queue-title">
        Waiting for you <span class="badge">{prompts.length}</span>
      </h2>
      {prompts.map((prompt) => {
        const { key, icon, sentence, quote, isDiff, asker, buttons } = prompt;
        return (
          <article key={key} aria-label={sentence}>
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
            <div class="buttons">
              {buttons.map((button, index) => (
                <Button
                  key={button}
                  appearance={index === 0 ? 'primary' : 'secondary'}
                  onClick={(event) => press(prompt, button, event)}
                >
                  {button}
                </Button>
              ))}
            </div>
          </article>
        );
      })}
    </section>
  );
}
