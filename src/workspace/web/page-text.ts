// Turns a page's bytes into text for a model to read.
import { convert } from 'html-to-text';
import { ExpectedError } from '../../expected-error';

/** Nesting is limited because each level uses several frames of the stack. */
const MAX_DEPTH = 200;
/** Converting this much blocks the thread for about a second. */
const MAX_HTML_CHARS = 2_000_000;
const ONE_BREAK = { leadingLineBreaks: 1, trailingLineBreaks: 1 };
const SKIPPED = ['head', 'nav', 'img', 'svg', 'template', 'noscript', 'a[href^="#"][aria-hidden]'];

function decode(bytes: Buffer, contentType: string): string {
  const declared = `${contentType} ${/html/.test(contentType) ? bytes.toString('latin1', 0, 1024) : ''}`;
  const [, charset] = /charset=["']?([\w-]+)/i.exec(declared) ?? [];
  try {
    return new TextDecoder(charset).decode(bytes);
  } catch {
    return new TextDecoder().decode(bytes);
  }
}

/** Links are made absolute, so that they can be fetched in turn. */
const readable = (html: string, url: URL): string =>
  convert(html, {
    wordwrap: false,
    limits: { maxDepth: MAX_DEPTH },
    selectors: [
      ...SKIPPED.map((selector) => ({ selector, format: 'skip' })),
      ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
      ...['tr', 'dt', 'dd'].map((selector) => ({ selector, format: 'block', options: ONE_BREAK })),
      ...['td', 'th'].map((selector) => ({
        selector,
        format: 'inlineSurround',
        options: { prefix: '', suffix: ' | ' },
      })),
      {
        selector: 'a',
        options: {
          hideLinkHrefIfSameAsText: true,
          pathRewrite: (href: string) => (href.startsWith('#') ? href : (URL.parse(href, url.href)?.href ?? href)),
        },
      },
    ],
  });

export function pageText(bytes: Buffer, contentType: string, url: URL): string {
  const text = decode(bytes, contentType);
  if (text.includes('\0')) throw new ExpectedError(`it is not text, but ${contentType}. Use a command to download it`);
  if (!/html/i.test(contentType)) return text;
  const rest = text.length > MAX_HTML_CHARS ? '\n[The page goes on. Use a command to download all of it.]' : '';
  return readable(text.slice(0, MAX_HTML_CHARS).toWellFormed(), url) + rest;
}
