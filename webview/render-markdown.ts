// Markdown from users and models. HTML and entities stay text, nothing is loaded, and a link is a web address or a file.
import MarkdownIt from 'markdown-it';

const WEB = /^https?:\/\//i;
/** A file address has no scheme and no host. `a.ts:12` only looks as if it had a scheme. */
const FILE = /^(?![/\\]{2}|#)[^:]+(?::\d+(?:[-:]\d+)?)?$/;

const LINE = String.raw`(?::\d+(?:[-:]\d+)?)?`;
/** In prose, a path needs a folder and an extension. */
const PATH_IN_PROSE = new RegExp(
  String.raw`(?<![^\s("'])((?:\.?[\w@-][\w@.-]{0,99}/){1,20}[\w.-]{1,99}\.[a-z]\w{0,7}${LINE})(?![\w/])`,
  'i',
);
/**
 * In inline code, a name without a folder counts as a path if it has a source file's extension. Most `.json` names do
 * not count, because `options.json` is usually a property.
 */
const PATH_AS_CODE = new RegExp(
  String.raw`^(?:[\w@./-]{0,999}/[\w.-]{1,99}\.[a-z]\w{0,7}|(?:package|[\w.-]{0,99}(?:config|lock))\.json|[\w.-]{1,99}\.(?:[cm]?[jt]sx?|md|ya?ml|toml|py|rs|go|java|rb|c|h|cpp|cs|css|html|sh|txt))${LINE}$`,
  'i',
);

const markdown = new MarkdownIt({ html: false, breaks: true, linkify: true }).disable(['image', 'entity', 'reference']);
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
// Underscores are more often part of a name, as in `__init__.py`, than emphasis.
markdown.inline.ruler.before('emphasis', 'underscore', (state, isSilent) => {
  if (state.src[state.pos] !== '_') return false;
  if (!isSilent) state.pending += '_';
  state.pos++;
  return true;
});
markdown.validateLink = (address) => WEB.test(address) || FILE.test(address);
const { escapeHtml } = markdown.utils;

/** The anchor has no `href`, so that the editor leaves its clicks to the page. */
const fileAnchor = (address: string): string =>
  `<a role="link" tabindex="0" data-file="${escapeHtml(address)}" title="Open ${escapeHtml(address)}">`;

const withFileLinks = (text: string): string =>
  text
    .split(PATH_IN_PROSE)
    .map((piece, at) => (at % 2 ? `${fileAnchor(piece)}${escapeHtml(piece)}</a>` : escapeHtml(piece)))
    .join('');

/** Marks the tokens that are inside a link. Links do not nest, so the last link token before each one decides. */
function markLinked(tokens: { type: string; meta: unknown }[]): void {
  let isInside = false;
  for (const token of tokens) {
    if (token.type.startsWith('link_')) isInside = token.type === 'link_open';
    token.meta = isInside ? 'linked' : null;
  }
}
markdown.core.ruler.push('linked', ({ tokens }) => tokens.forEach(({ children }) => markLinked(children ?? [])));

const { rules } = markdown.renderer;
rules.link_open = (tokens, index) => {
  const address = String(tokens[index]?.attrGet('href'));
  if (!WEB.test(address)) return fileAnchor(markdown.normalizeLinkText(address));
  return `<a href="${escapeHtml(address)}" title="${escapeHtml(address)}">`;
};
rules.code_inline = (tokens, index) => {
  const content = tokens[index]?.content ?? '';
  const code = `<code>${escapeHtml(content)}</code>`;
  return !tokens[index]?.meta && PATH_AS_CODE.test(content) ? `${fileAnchor(content)}${code}</a>` : code;
};
rules.text = (tokens, index) => {
  const content = tokens[index]?.content ?? '';
  return tokens[index]?.meta ? escapeHtml(content) : withFileLinks(content);
};
// A table's alignment is an inline style, which the content security policy refuses.
rules.th_open = () => '<th>';
rules.td_open = () => '<td>';

export const renderMarkdown = (text: string): string => markdown.render(text);

/** Renders the text literally, except that paths become links. */
export const renderTyped = (text: string): string => `<p class="as-typed">${withFileLinks(text)}</p>`;
