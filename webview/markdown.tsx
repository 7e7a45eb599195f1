import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { OpenFile } from '../src/view-messages/page';
import { postToHost } from './channel';
import './markdown.css';
import { renderMarkdown } from './render-markdown';

const post: (request: OpenFile) => void = postToHost;

/** A link to a file is looked up where `member` works. */
export function Markdown({ text, team, member }: { text: string; team: string; member?: string }): VNode {
  const html = useMemo(() => renderMarkdown(text), [text]);
  function follow({ target }: Event): void {
    const address = target instanceof Element && target.closest('[data-file]')?.getAttribute('data-file');
    if (address) post({ type: 'open-file', team, member, address });
  }
  return (
    <div
      class="markdown"
      onClick={follow}
      onKeyDown={(event) => event.key === 'Enter' && follow(event)}
      dangerouslySetInnerHTML={{ __html: html }}
    />
  );
}
