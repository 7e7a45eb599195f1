import { expect, test } from 'vitest';
import { carry, contentOf, markedIn } from '../../../src/git/commits';
import { Git } from '../../../src/git/git';
import { commitAll, git, initRepository, writeFiles } from '../../support/repository.mjs';
import { scratchFolder } from '../../support/rig.mjs';

/** Makes each change to `base` by itself, and carries one after the other onto the first. */
async function merge(base, changes, options = { keepBothAdditions: true }) {
  const root = initRepository(scratchFolder(base));
  const repository = new Git(root);
  const [first, ...rest] = changes.map((files) => {
    git(root, 'checkout', '--detach', 'main');
    writeFiles(root, files);
    commitAll(root);
    return git(root, 'rev-parse', 'HEAD');
  });
  let result = { tree: first };
  for (const to of rest) result = await carry(repository, { from: 'main', to }, result.tree, options);
  return {
    ...result,
    read: async (path) => (await contentOf(repository, result.tree, path)).toString('latin1'),
    marked: () => markedIn(repository, { from: 'main', to: result.tree }),
  };
}

/** Both sides put their lines where `text` has an @. */
const addBoth = (path, text, ...additions) => {
  const withLines = (lines) => ({ [path]: Buffer.from(text.replaceAll('@', lines), 'latin1') });
  return merge(withLines(''), additions.map(withLines));
};

const LOG = '# Changes\n\n@## 1.0\n\n- First\n';

test.for([
  ['items', 'CHANGELOG.md', '# Changes\n\n@- Old\n', '- A\n', '- B\n', '- A\n- B\n'],
  [
    'a heading that both add',
    'CHANGELOG.md',
    LOG,
    '## Next\n\n- A\n\n',
    '## Next\n\n- B\n\n',
    '## Next\n\n- A\n- B\n\n',
  ],
  [
    'items under the headings they were put under',
    'CHANGELOG.md',
    LOG,
    '## Next\n\n### Added\n- A\n\n### Fixed\n- F\n\n',
    '## Next\n\n### Added\n- B\n\n',
    '## Next\n\n### Added\n- A\n- B\n\n### Fixed\n- F\n\n',
  ],
  [
    'two releases',
    'CHANGELOG.md',
    LOG,
    '## 1.2\n### Fixed\n- A\n\n',
    '## 1.1\n### Fixed\n- B\n\n',
    '## 1.2\n### Fixed\n- A\n\n## 1.1\n### Fixed\n- B\n\n',
  ],
  [
    'underlined headings',
    'docs/changes.rst',
    'Log\n===\n\n@1.0\n---\n',
    'Next\n=======\n\n* A\n\n',
    'Next\n=======\n\n* B\n\n',
    'Next\n=======\n\n* A\n* B\n\n',
  ],
  ['items that end alike', 'NEWS', 'News\n@', '- A\n  (Ann)\n', '- B\n  (Ann)\n', '- A\n  (Ann)\n- B\n  (Ann)\n'],
  ['paragraphs', 'HISTORY.txt', 'Log\n\n@Old.\n', 'One.\n\n', 'Two.\n\n', 'One.\n\nTwo.\n\n'],
  ['names that are not UTF-8', 'AUTHORS', 'Ann\n@', 'Zo\xeb\n', 'Ren\xe9\n', 'Zo\xeb\nRen\xe9\n'],
  ['CRLF', 'CHANGELOG.md', '# Log\r\n@- Old\r\n', '- A\r\n', '- B\r\n', '- A\r\n- B\r\n'],
  [
    'a list in any page, at two places',
    'döcs/a/guide.md',
    '```\nx\n```\n@- 1\n- 2\n- 3\n- 4\n@',
    '- A\n',
    '- B\n',
    '- A\n- B\n',
  ],
])('both sides are kept: %s', async ([, path, text, ours, theirs, both]) => {
  const result = await addBoth(path, text, ours, theirs);
  expect(result).toMatchObject({ conflicts: [], joined: [path] });
  expect(await result.read(path)).toBe(text.replaceAll('@', both));
});

test.for([
  ['code', 'changelog.js', 'a();\n@', 'b();\n', 'c();\n'],
  ['requirements', 'requirements-dev.txt', 'a\n@', '- b\n', '- c\n'],
  ['a build script', 'CMakeLists.txt', 'a\n@', '- b\n', '- c\n'],
  ['fenced code', 'CHANGELOG.md', '```yaml\n@```\n', '- a\n', '- b\n'],
  ['a literal block', 'CHANGES.rst', 'Run::\n\n    a\n@', '    b\n', '    c\n'],
  ['front matter', 'page.md', '---\ntags:\n@---\n', '- a\n', '- b\n'],
  ['sentences that are no list', 'README.md', 'Hello.\n@', 'It is on.\n', 'It is off.\n'],
  ['numbered steps', 'README.md', '1. a\n@', '2. b\n', '2. c\n'],
])('a conflict stays one in %s', async ([, path, text, ours, theirs]) => {
  const result = await addBoth(path, text, ours, theirs);
  expect(result).toMatchObject({ conflicts: [path], joined: [] });
  expect(await result.marked()).toEqual([path]);
});

test('eight entries under a new heading all arrive, in order', async () => {
  const items = [...'abcdefgh'].map((letter) => `- ${letter}\n`);
  const result = await addBoth('CHANGELOG.md', LOG, ...items.map((item) => `## Next\n\n${item}\n`));
  expect(await result.read('CHANGELOG.md')).toBe(LOG.replace('@', `## Next\n\n${items.join('')}\n`));
});

test('a changelog that both create, or that lacks its last line end, is joined', async () => {
  const side = (item) => ({ 'CHANGELOG.md': `# Log\n\n${item}\n`, NEWS: `- Old\n${item}` });
  const result = await merge({ NEWS: '- Old' }, [side('- A'), side('- B')]);
  expect(await result.read('CHANGELOG.md')).toBe('# Log\n\n- A\n- B\n');
  expect(await result.read('NEWS')).toBe('- Old\n- A\n- B\n');
});

test('a changed line stays a conflict, beside a file that is joined', async () => {
  const side = (item) => ({ 'CHANGELOG.md': `- ${item}\n`, NEWS: `- Old\n- ${item}\n` });
  const result = await merge({ 'CHANGELOG.md': '- Old\n', NEWS: '- Old\n' }, [side('A'), side('B')]);
  expect(result).toMatchObject({ conflicts: ['CHANGELOG.md'], joined: ['NEWS'] });
  expect(await result.marked()).toEqual(['CHANGELOG.md']);
});

test('nothing is joined unless that is asked for', async () => {
  const result = await merge({ NEWS: 'a\n' }, [{ NEWS: 'a\nb\n' }, { NEWS: 'a\nc\n' }], {});
  expect(result).toMatchObject({ conflicts: ['NEWS'], joined: [] });
});
