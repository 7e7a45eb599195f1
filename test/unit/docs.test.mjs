// The manual's links, and the settings and commands that it names.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { root } from '../../scripts/project.mjs';

const read = (path) => readFileSync(join(root, path), 'utf8');
const pagesIn = (folder, options) =>
  readdirSync(join(root, folder), options)
    .filter((file) => file.endsWith('.md'))
    .map((file) => join(folder, file));

const pages = [...pagesIn('.'), ...pagesIn('docs', { recursive: true })];
const { contributes, name, publisher } = JSON.parse(read('package.json'));
const markdown = new MarkdownIt({ html: true });
const blocksOf = (page) => markdown.parse(read(page), {});

const linksOf = (page) =>
  blocksOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []);

/** The anchors that GitHub gives a page's headings. A repeated heading gets a number. */
function anchorsOf(page) {
  const slugs = blocksOf(page)
    .filter((_, index, blocks) => blocks[index - 1]?.type === 'heading_open')
    .map(({ children }) => children.map(({ content }) => content).join(''))
    .map((heading) => heading.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, ''))
    .map((words) => words.replaceAll(' ', '-'));
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}

/** Each match of the pattern's group that is not known, after the name of its page. */
const unknownNames = (pattern, isKnown) =>
  pages.flatMap((page) =>
    [...read(page).replace(/\s+/g, ' ').matchAll(pattern)]
      .filter(([, word]) => !isKnown(word))
      .map(([, word]) => `${page}: ${word}`),
  );

test('every relative link in the manual leads to a file, and to a heading if it names one', () => {
  const anchors = new Map(pages.map((page) => [page, anchorsOf(page)]));
  function resolves(page, link) {
    const [path, anchor] = decodeURI(link).split('#');
    const target = path ? join(dirname(page), path) : page;
    return anchor === undefined ? existsSync(join(root, target)) : anchors.get(target)?.includes(anchor);
  }
  const broken = pages.flatMap((page) =>
    linksOf(page)
      .filter((link) => !URL.canParse(link) && !resolves(page, link))
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('the README links to every page of the guide', () => {
  const linked = linksOf('README.md').map((link) => join(link));
  expect(linked).toEqual(expect.arrayContaining(pagesIn('docs/guide')));
});

test('the guide has at most 6,000 words, with its tables and examples', () => {
  const words = pagesIn('docs/guide').flatMap((page) => read(page).match(/\S+/g));
  expect(words.length).toBeLessThanOrEqual(6000);
});

test('every setting that the manual names exists', () => {
  /** A setting's name, and the names of its fields, as in `muster.sandbox.hosts`. */
  const namesIn = ({ properties = {} }, prefix = '') =>
    Object.entries(properties).flatMap(([key, schema]) => [prefix + key, ...namesIn(schema, `${prefix}${key}.`)]);
  const names = [
    ...contributes.configuration.flatMap((group) => namesIn(group)),
    // These are written like settings.
    ...contributes.commands.map(({ command }) => command),
    ...[...contributes.colors, ...Object.values(contributes.views).flat()].map(({ id }) => id),
    `${publisher}.${name}`,
  ];
  const isFile = (word) => /\.(js|ts|vsix)$/.test(word);
  const isKnown = (word) => isFile(word) || names.some((one) => one === word || one.startsWith(`${word}.`));
  expect(unknownNames(/[`"](muster(?:\.\w+)+)(?:\.\*)?[`"]/g, isKnown)).toEqual([]);
});

test('every command that the manual names for the Command Palette exists', () => {
  const titles = contributes.commands.map(({ title }) => title);
  expect(unknownNames(/(?:\*\*|["`])Muster: ([^*"`]+)/g, (title) => titles.includes(title))).toEqual([]);
});
