import { patternsOf } from '../../src/view-messages/inbox';

/** Marks the words of a search in the messages on the page, and changes none of its elements. */
export function highlight(search: string): void {
  const words = patternsOf(search);
  const pattern = new RegExp(words.map(({ source }) => source).join('|'), 'gi');
  const ranges: Range[] = [];
  for (const element of words.length > 0 ? document.querySelectorAll('.message :is(.subject, .markdown)') : []) {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node; (node = texts.nextNode());) {
      for (const { index, 0: match } of (node.textContent ?? '').slice(0, 5000).matchAll(pattern)) {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + match.length);
        ranges.push(range);
      }
    }
  }
  CSS.highlights.set('match', new Highlight(...ranges));
}
