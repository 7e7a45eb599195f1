import MarkdownIt from 'markdown-it';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';

// HTML stays text, nothing is loaded, and only web addresses become links.
const markdown = new MarkdownIt({ html: false, breaks: true }).disable('image');
markdown.validateLink = (address) => /^https?:\/\//i.test(address);

export function Markdown({ text }: { text: string }): VNode {
  const html = useMemo(() => markdown.render(text), [text]);
  return <div class="markdown" dir="auto" dangerouslySetInnerHTML={{ __html: html }} />;
}
