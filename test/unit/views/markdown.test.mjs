import { expect, test } from 'vitest';
import { previewOf } from '../../../src/presentation/view-models/preview';
import { renderMarkdown, renderTyped } from '../../../webview/render-markdown';

const valuesOf = (attribute, text) =>
  [...renderMarkdown(text).matchAll(new RegExp(`<a [^>]*?${attribute}="(.*?)"`, 'g'))].map(([, value]) => value);

test.for([
  ['See src/cli.js.', ['src/cli.js']],
  ['At (src/a/b.test.ts:12:3), and .github/x.yml', ['src/a/b.test.ts:12:3', '.github/x.yml']],
  ['`README.md`, `package.json` and `src/a.ts:4`', ['README.md', 'package.json', 'src/a.ts:4']],
  ['[it](docs/my%20notes.md#L3) [that](a.ts:7)', ['docs/my notes.md#L3', 'a.ts:7']],
  ['[`src/a.ts` or src/b.ts](src/c.ts)', ['src/c.ts']],
  ['and/or 1/2.5 e.g. README.md `npm test` `options.json` https://example.com/a/b.js', []],
  ['in src/__init__.py', ['src/__init__.py']],
  ['```\nsrc/a.ts\n```', []],
])('in %j the links to files are %j', ([text, files]) => {
  expect(valuesOf('data-file', text)).toEqual(files);
});

test.for([
  '[x](command:workbench.action.quit)',
  '[x](COMMAND:a.b?%5B%5D)',
  '[x](javascript:alert(1))',
  '[x](vscode://a/b)',
  '[x](file:///etc/passwd)',
  '[x](//example.com/a)',
  '<command:a.b>',
  '[x](data:text/html,a)',
  '<a href="a">x</a><img src=x>',
])('%j makes no link and no element', (text) => {
  expect(renderMarkdown(text)).not.toMatch(/<(?!\/?p>)/);
});

test('a line that looks like the definition of a link is kept', () => {
  expect(renderMarkdown('[note]: important')).toBe('<p>[note]: important</p>\n');
});

test('a web link shows where it leads, an image is not loaded, and an entity stays as it is written', () => {
  expect(valuesOf('title', '[bank](https://example.com/a)')).toEqual(['https://example.com/a']);
  expect(valuesOf('href', 'see https://example.com/a, not a.md')).toEqual(['https://example.com/a']);
  expect(renderMarkdown('![p](https://example.com/p.png)')).not.toContain('<img');
  expect(renderMarkdown('&#x202e;')).toBe('<p>&amp;#x202e;</p>\n');
  expect(valuesOf('data-file', '[x](<a" onclick="b>)')).toEqual(['a&quot; onclick=&quot;b']);
});

test.for(['x', 'a/', 'a.', 'ab /'])('the search for paths gets through a line of 256 KiB of %j', (piece) => {
  const line = piece.repeat((256 * 1024) / piece.length);
  expect(renderMarkdown(`${line}\n\n\`${line}\``)).toBe(`<p>${line}</p>\n<p><code>${line}</code></p>\n`);
});

test.for([
  ['short\n', undefined, 'short\n'],
  ['a'.repeat(701), undefined, `${'a'.repeat(700)} …`],
  ['a\n'.repeat(15), undefined, `${'a\n'.repeat(14).trim()} …`],
  [`${'a'.repeat(699)}😀`, undefined, `${'a'.repeat(699)} …`],
  [`${'a'.repeat(900)}\nthe Needle`, /needle/i, '…the Needle'],
])('preview %#', ([text, word, preview]) => {
  expect(previewOf(text, word)).toBe(preview);
});

test.for([
  ['a code block', '```\ncode\n```', '<pre><code>code\n</code></pre>\n<p>…</p>'],
  ['a rule', 'text\n\n***', '<hr>\n<p>…</p>'],
  ['a table', '| a |\n| - |\n| b |', '…</td>'],
])('a preview that ends with %s keeps it, and shows that there is more', ([, text, html]) => {
  expect(renderMarkdown(previewOf(`${text}\nmore`, undefined, 3))).toContain(html);
});

test.for(['a*b*c', String.raw`C:\src\*.js`, '# 1. `x` ~~y~~ [z](w)', '  two\n\n\n- lines'])(
  '%j is shown as it was typed',
  (text) => {
    expect(renderTyped(text)).toBe(`<p class="as-typed">${text}</p>`);
  },
);

test('HTML that was typed stays text', () => {
  expect(renderTyped('<b>&amp;')).toContain('&lt;b&gt;&amp;amp;');
});
