// The third-party notices of a package, worked out from the files that the bundler really put into it.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './project.mjs';

export const NOTICES_FILE = 'THIRD-PARTY-NOTICES.txt';

/** Packages whose licence cannot be read from node_modules, each with the file in licences/ that has it. */
const SUPPLIED = {
  // These are published without a licence file.
  '@ai-sdk/provider-utils': { licence: 'Apache-2.0', file: 'ai-sdk' },
  '@microsoft/fast-element': { licence: 'MIT', file: 'fast' },
  '@microsoft/fast-foundation': { licence: 'MIT', file: 'fast' },
  '@microsoft/fast-web-utilities': { licence: 'MIT', file: 'fast' },
  // These are built into the MCP server's own files, and are not installed.
  'ajv-formats': { licence: 'MIT', file: 'ajv-formats' },
  'content-type': { licence: 'MIT', file: 'content-type' },
};

/** Libraries that are linked into the programs which a package brings along. No file list shows them. */
const LINKED = [{ into: /\/apply-seccomp$/, title: 'GNU C Library', licence: 'LGPL-2.1', file: 'glibc' }];

/** These licences require that their full text ships with the code, but a package's own file may only refer to them. */
const GIVEN_IN_FULL = ['Apache-2.0', 'LGPL-2.1'];

const LICENCE_FILE = /^(licen[cs]e|copying)\b/i;
const NOTICE_FILE = /^((third.?party|copyright).?)?notices?\b/i;
const CODE_FILE = /\.([cm]?[jt]sx?|json|map)$/;

const textOf = (path) => readFileSync(path, 'utf8').replaceAll('\r\n', '\n').trimEnd();
const suppliedText = (file) => textOf(join(import.meta.dirname, 'licences', `${file}.txt`));

/** The innermost package that `path` lies in, or undefined for a file of Muster's own. */
function packageAt(path) {
  const [, folder, name] = /^((?:.*\/)?node_modules\/((?:@[^/]+\/)?[^/]+))\//.exec(path) ?? [];
  return folder && { folder, name };
}

/** The names of the packages that a file's makers bundled into it, as its comments and its source map tell. */
function builtInto(file) {
  if (!/\.[cm]?js$/.test(file)) return [];
  const marked = [...readFileSync(file, 'utf8').matchAll(/^\s*\/\/(?:#region)? (\S*node_modules\/\S+)$/gm)];
  const mapped = existsSync(`${file}.map`) ? JSON.parse(readFileSync(`${file}.map`, 'utf8')).sources : [];
  return [...marked.map(([, path]) => path), ...mapped].flatMap((path) => packageAt(path)?.name ?? []);
}

/** The paths of a package's licence and notice files, including those that cover only a part of it. */
const legalFiles = (folder, prefix = '') =>
  readdirSync(join(folder, prefix), { withFileTypes: true })
    .flatMap((entry) => {
      const { name } = entry;
      if (entry.isDirectory()) return name === 'node_modules' ? [] : legalFiles(folder, `${prefix}${name}/`);
      return (LICENCE_FILE.test(name) || NOTICE_FILE.test(name)) && !CODE_FILE.test(name) ? [prefix + name] : [];
    })
    .sort();

function describePackage(name, folder) {
  const isInstalled = existsSync(folder);
  const { version, license } = isInstalled ? JSON.parse(textOf(join(folder, 'package.json'))) : {};
  const files = isInstalled ? legalFiles(folder) : [];
  const texts = files.map((path) => `[${path}]\n${textOf(join(folder, path))}`);
  const hasLicenceFile = files.some((path) => !path.includes('/') && LICENCE_FILE.test(path));
  if (hasLicenceFile && typeof license === 'string' && license !== 'UNLICENSED')
    return { version, licence: license, text: texts.join('\n\n') };

  const supplied = SUPPLIED[name];
  if (supplied && (license ?? supplied.licence) === supplied.licence)
    return { version, licence: supplied.licence, text: [suppliedText(supplied.file), ...texts].join('\n\n') };
  throw new Error(
    `Code of ${name} would be shipped, but ${folder} ${hasLicenceFile ? 'names no licence in its package.json' : 'has no licence file'}. ` +
      'Find its licence, put the text in scripts/licences and list it in scripts/notices.mjs, or stop using the package.',
  );
}

/** One entry for each package that has a file among `paths`, and for each one that is built into such a file. */
function entriesFor(paths, project) {
  const entries = new Map();
  const add = (key, describe) => entries.has(key) || entries.set(key, describe());
  for (const path of paths) {
    const { folder, name } = packageAt(path) ?? {};
    if (!folder) continue;
    add(folder, () => {
      const found = describePackage(name, join(project, folder));
      return { ...found, title: `${name} ${found.version}` };
    });
    const parts = builtInto(join(project, path)).filter((part) => part !== name);
    for (const part of parts) {
      const title = `${part}, as built into ${name}`;
      add(title, () => ({ ...describePackage(part, join(project, 'node_modules', part)), title }));
    }
    for (const { title, licence, file } of LINKED.filter(({ into }) => into.test(path)))
      add(title, () => ({ title: `${title}, as linked into ${name}`, licence, text: suppliedText(file) }));
  }
  return [...entries.values()].sort((one, other) => one.title.localeCompare(other.title, 'en'));
}

/** The inputs that contribute to an output, according to esbuild's metafile. Fonts and style sheets count too. */
export const bundledFiles = ({ outputs }) =>
  Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs).filter((path) => inputs[path].bytesInOutput > 0));

/**
 * The text of the notices file. `paths` are the files that were bundled or copied, from `project`, with forward slashes.
 * Throws if the licence of one of their packages is not known.
 */
export function thirdPartyNotices(paths, project = root) {
  const entries = entriesFor(new Set(paths), project);
  const headingsByText = new Map();
  for (const { title, licence, text } of entries)
    headingsByText.set(text, new Set(headingsByText.get(text)).add(`${title} (${licence})`));

  const rule = '='.repeat(80);
  const section = (headings, text) => [rule, ...headings, rule, '', text, ''].join('\n');
  return [
    'THIRD-PARTY NOTICES\n',
    'Muster contains the following software by other authors, under the licences given here.\n',
    ...[...headingsByText].map(([text, headings]) => section(headings, text)),
    ...GIVEN_IN_FULL.filter((id) => entries.some(({ licence }) => licence.includes(id))).map((id) =>
      section([`The full text of ${id}`], suppliedText(id)),
    ),
  ].join('\n');
}
