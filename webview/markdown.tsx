import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { OpenFile } from '../src/view-messages/page';
import { postToHost } from './channel';
import './markdown.css';
import { renderMarkdown, renderTyped } from './render-markdown';

const post: (request: OpenFile) => void = postToHost;

interface Props {
  text: string;
  team: string;
  /** Links to files are looked up in this member's worktree. */
  member?: string;
  /** Use the roomier layout that is meant for long text. */
  isProse?: boolean;
  /** The user wrote it, so no character is taken for markup. */
  isTyped?: boolean;
}

export function Markdown({ text, team, member, isProse, isTyped }: Props): VNode {
  const html = useMemo(() => (isTyped ? renderTyped : renderMarkdown)(text), [text, isTyped]);
  function follow({ target }: Event): void {
    const address = target instanceof Element && target.closest('[data-file]')?.getAttribute('data-file');
    if (address) post({ type: 'open-file', team, member, address });
  }
  return (
    <div
      class={isProse ? 'markdown prose' : 'markdown'}
      onClick={follow}
      onKeyDown={(event) => event.key === 'Enter' && follow(event)}
      dangerouslySetInnerHTML={{ __html: html }}
    />
  );
}
