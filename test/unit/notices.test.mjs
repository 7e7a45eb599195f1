// The rules of packaging, on made-up packages and pages. ../tools/packages.test.mjs opens the real packages.
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { withoutRelativeLinks } from '../../scripts/extension-page.mjs';
import { bundledFiles, thirdPartyNotices } from '../../scripts/notices.mjs';
import { scratchFolder } from '../support/rig.mjs';

/** The files of the package in `node_modules/<path>`. A file that is null is left out. */
function installed(path, files = {}, manifest = {}) {
  const all = {
    'package.json': JSON.stringify({ version: '1.0.0', license: 'MIT', sideEffects: false, ...manifest }),
    'index.js': 'export const value = Math.random();',
    LICENSE: `The licence of ${path}.`,
    ...files,
  };
  const present = Object.entries(all).filter(([, text]) => text !== null);
  return Object.fromEntries(present.map(([name, text]) => [`node_modules/${path}/${name}`, text]));
}

/** The notices for a program that uses the package `used`, and imports `more` too. */
async function noticesOf(files, more = '') {
  const project = scratchFolder({ 'main.js': `import { value } from 'used'; console.log(value); ${more}`, ...files });
  const options = { entryPoints: ['main.js'], outdir: 'dist', loader: { '.ttf': 'file' }, write: false };
  const { metafile } = await build({ ...options, absWorkingDir: project, bundle: true, metafile: true });
  return thirdPartyNotices(bundledFiles(metafile), project);
}

const headingsOf = (notices) => notices.match(/^.* \([\w.-]+\)$/gm);

test('they name each version of each package of which code or a font is shipped, and no other', async () => {
  const files = {
    ...installed('used', { 'index.js': "export { value } from '@scope/inner';" }),
    ...installed('used/node_modules/@scope/inner', {}, { version: '2.0.0', license: 'ISC' }),
    ...installed('@scope/inner'),
    ...installed('unused'),
    ...installed('icons', { 'icons.ttf': 'A font.' }),
  };
  const more = `import { value as a } from '@scope/inner'; import { value as b } from 'unused';
    import font from 'icons/icons.ttf'; console.log(a, font);`;
  expect(headingsOf(await noticesOf(files, more))).toEqual([
    '@scope/inner 1.0.0 (MIT)',
    '@scope/inner 2.0.0 (ISC)',
    'icons 1.0.0 (MIT)',
  ]);
});

test("they hold a package's licence, its notices, those of its parts, and the whole Apache License", async () => {
  const files = { NOTICE: 'Its notice.', 'lib/part/LICENSE.md': "A part's licence.", 'license.js': 'Mere code.' };
  const notices = await noticesOf(installed('used', files, { license: 'Apache-2.0' }));
  for (const text of ['The licence of used.', 'Its notice.', "A part's licence.", 'END OF TERMS AND CONDITIONS'])
    expect(notices).toContain(text);
  expect(notices).not.toContain('Mere code.');
});

test.for([
  ['a comment', { 'index.js': '//#region ../node_modules/.pnpm/part@1/node_modules/part/a.js\nexport let value;' }],
  ['its source map', { 'index.js.map': JSON.stringify({ sources: ['../node_modules/part/a.js', '../src/b.ts'] }) }],
])('they name a package that is built into another, as %s tells', async ([, files]) => {
  const notices = await noticesOf({ ...installed('used', files), ...installed('part') });
  expect(headingsOf(notices)).toEqual(['part, as built into used (MIT)', 'used 1.0.0 (MIT)']);
  await expect(noticesOf(installed('used', files))).rejects.toThrow(/Code of part .* has no licence file/);
});

test.for([
  ['no licence file', { LICENSE: null, 'lib/LICENSE': "A part's licence." }, {}, 'has no licence file'],
  ['no licence in its manifest', {}, { license: undefined }, 'names no licence'],
  ['the licence UNLICENSED', {}, { license: 'UNLICENSED' }, 'names no licence'],
])('a package with %s stops the packaging', async ([, files, manifest, cause]) => {
  await expect(noticesOf(installed('used', files, manifest))).rejects.toThrow(
    new RegExp(`Code of used .* ${cause}.*scripts/licences`),
  );
});

test('a supplied licence does not stand in for a package that now names another', async () => {
  const withLicence = (license) => ({
    ...installed('used', { 'index.js': "export { value } from '@microsoft/fast-element';" }),
    ...installed('@microsoft/fast-element', { LICENSE: null }, { license }),
  });
  expect(await noticesOf(withLicence('MIT'))).toContain('Copyright (c) Microsoft Corporation.');
  await expect(noticesOf(withLicence('GPL-3.0'))).rejects.toThrow('Code of @microsoft/fast-element');
});

test.for([
  ['A\n\n![A picture](media/a.png)\n\nB', 'A\n\nB'],
  ['See [the\nguide](docs/a.md#part).', 'See the\nguide (`docs/a.md`).'],
  ['See [`docs/a.md`](docs/a.md).', 'See `docs/a.md`.'],
  ['[Here](#part), [there](https://example.com/a).', '[Here](#part), [there](https://example.com/a).'],
])("on the extension's page, %j becomes %j", ([markdown, shown]) => {
  expect(withoutRelativeLinks(markdown).split('\n---\n')[0]).toBe(shown);
});
