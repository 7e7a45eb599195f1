import type { VNode } from 'preact';
import type { InboxPrompt } from '../../src/view-messages/inbox';
import { Button } from '../toolkit';
import { post } from './host';

const TINTS: Partial<Record<string, string>> = { '+': 'added', '-': 'removed' };

function Quote({ text, isDiff }: { text: string; isDiff: boolean }): VNode {
  const lines = isDiff && text.split('\n').map((line) => <div class={TINTS[line.charAt(0)]}>{line}</div>);
  return <pre tabIndex={0}>{lines || text}</pre>;
}

/** All that waits for the user. */
export function Queue({ team, prompts }: { team: string; prompts: InboxPrompt[] }): VNode | null {
  if (prompts.length === 0) return null;
  return (
    <section class="queue" aria-label="Waiting for you">
      {prompts.map(({ key, icon, sentence, quote, isDiff, buttons }) => (
        <article key={key}>
          <p>
            <span class={`codicon codicon-${icon}`} aria-hidden="true" />
            {sentence}
          </p>
          {quote && <Quote text={quote} isDiff={isDiff} />}
          <div class="answers">
            {buttons.map((button, index) => (
              <Button
                key={button}
                appearance={index === 0 ? 'primary' : 'secondary'}
                onClick={({ detail: clicks }) => {
                  // The second half of a double click would land on the request that has moved up.
                  if (clicks <= 1) post({ type: 'press', team, prompt: key, button });
                }}
              >
                {button}
              </Button>
            ))}
          </div>
        </article>
      ))}
    </section>
  );
}
