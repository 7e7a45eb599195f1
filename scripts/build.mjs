// Bundles the extension, its webviews and the command. `npm run build` writes dist/; add `-- --watch` to keep it up to date.
import { existsSync, readdirSync } from 'node:fs';
import { copyFile, cp, readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as esbuild from 'esbuild';
import { bundledFiles } from './notices.mjs';
import { isMain, root } from './project.mjs';

export const TEXT_FILES = { '.md': 'text', '.py': 'text', '.yaml': 'text' };

const inExtensionHost = { platform: 'node', format: 'cjs', target: 'node22', external: ['vscode'] };

/** The command runs on an older Node. The main file of jsonc-parser loads its parts in a way that no bundler can follow. */
const inCommand = { target: 'node20.19', alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } };

/** `import('./x.lazy')` stays a reference to x.lazy.js, which is a bundle of its own. */
const lazyBundles = {
  name: 'lazy bundles',
  setup({ onResolve }) {
    onResolve({ filter: /\.lazy$/ }, ({ path }) => ({ path: `./${basename(path)}.js`, external: true }));
  },
};

const SANDBOX_VENDOR = 'node_modules/@anthropic-ai/sandbox-runtime/vendor';
const SANDBOX_HELPERS = [
  'seccomp/x64/apply-seccomp',
  'seccomp/arm64/apply-seccomp',
  'java-proxy-agent/srt-proxy-agent.jar',
];

/** The library looks for its helper programs in vendor/ beside its own file, which it finds by `import.meta`. */
const sandboxRuntime = {
  name: 'sandbox runtime',
  setup({ onLoad, onEnd, initialOptions: { outdir } }) {
    onLoad({ filter: /sandbox-runtime[\\/]dist[\\/].*\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replaceAll(
        'import.meta.url',
        "require('node:url').pathToFileURL(__filename)",
      ),
    }));
    onEnd(async () => {
      for (const path of SANDBOX_HELPERS) await cp(join(root, SANDBOX_VENDOR, path), join(outdir, 'vendor', path));
    });
  },
};

/** What runs in a process of its own, or loads on first use. */
const separateEntries = () =>
  readdirSync(join(root, 'src'), { recursive: true })
    .filter((path) => /\.(program|lazy)\.ts$/.test(path))
    .map((path) => ({ in: join('src', path), out: basename(path, '.ts') }));

function bundles(outdir, minify) {
  const common = { absWorkingDir: root, bundle: true, minify, sourcemap: !minify, logLevel: 'warning' };
  const webviews = readdirSync(join(root, 'webview'))
    .map((name) => ({ in: `webview/${name}/main.tsx`, out: name }))
    .filter((entry) => existsSync(join(root, entry.in)));
  const forHost = {
    ...common,
    ...inExtensionHost,
    plugins: [lazyBundles],
    supported: { 'dynamic-import': false },
    outdir,
    loader: TEXT_FILES,
  };
  return [
    // Keeping function names would add 40 KB to what loads at activation, and an extra call each time a closure is
    // created.
    { ...forHost, entryPoints: [{ in: 'src/extension.ts', out: 'extension' }] },
    // Some libraries name their errors after their classes.
    {
      ...forHost,
      entryPoints: separateEntries(),
      keepNames: true,
      ...inCommand,
      plugins: [lazyBundles, sandboxRuntime],
    },
    {
      ...common,
      entryPoints: webviews,
      outdir: join(outdir, 'webview'),
      platform: 'browser',
      format: 'iife',
      target: 'es2023',
      jsx: 'automatic',
      jsxImportSource: 'preact',
      loader: { '.ttf': 'file' },
    },
  ];
}

/** Gives the files that were bundled or copied, for the third-party notices. */
async function buildAll(builds) {
  const results = await Promise.all(builds.map((options) => esbuild.build({ ...options, metafile: true })));
  const copied = SANDBOX_HELPERS.map((path) => `${SANDBOX_VENDOR}/${path}`);
  return [...results.flatMap(({ metafile }) => bundledFiles(metafile)), ...copied];
}

export const build = ({ outdir = join(root, 'dist'), minify = false } = {}) => buildAll(bundles(outdir, minify));

/** Only what runs in a process of its own, and what that loads on first use. `only` matches the names of the bundles. */
export function buildPrograms(outdir, only = /./) {
  const [, programs] = bundles(outdir, false);
  const entryPoints = programs.entryPoints.filter(({ out }) => only.test(out));
  return buildAll([{ ...programs, entryPoints, sourcemap: false }]);
}

/** Removes the bundles in `outdir` whose source is gone, because `npm pack` would include them. */
export async function removeStalePrograms(outdir) {
  const current = separateEntries().map(({ out }) => `${out}.js`);
  const stale = readdirSync(outdir).filter((name) => /\.(program|lazy)\.js$/.test(name) && !current.includes(name));
  for (const name of stale) await rm(join(outdir, name));
}

/** The options that make `bundleForHost` give the same code as is in muster.vsix. */
export const SHIPPED = { minify: true };

/** Bundles code other than the extension's own, for Node or the extension host. */
export const bundleForHost = (entry, outfile, options) =>
  esbuild.build({
    ...inExtensionHost,
    entryPoints: [entry],
    outfile,
    bundle: true,
    loader: TEXT_FILES,
    logLevel: 'warning',
    ...options,
  });

/** Builds an extension that runs beside Muster, from the package.json and extension.mjs in `source`. */
export async function buildCompanion(source, folder) {
  await bundleForHost(join(source, 'extension.mjs'), join(folder, 'extension.js'));
  await copyFile(join(source, 'package.json'), join(folder, 'package.json'));
  return folder;
}

/** Prints the lines that the problem matcher in .vscode/tasks.json reads. */
async function watch() {
  let running = 0;
  const progress = {
    name: 'progress',
    setup({ onStart, onEnd }) {
      onStart(() => void (running++ === 0 && console.log('Build started')));
      onEnd(({ errors }) => {
        for (const { location: at, text } of errors)
          console.log(`${at?.file ?? 'package.json'}:${at?.line ?? 1}:${(at?.column ?? 0) + 1}: error: ${text}`);
        if (--running === 0) console.log('Build finished');
      });
    },
  };
  const contexts = await Promise.all(
    bundles(join(root, 'dist'), false).map((options) =>
      esbuild.context({ ...options, plugins: [...(options.plugins ?? []), progress] }),
    ),
  );
  await Promise.all(contexts.map((context) => context.watch()));
}

if (isMain(import.meta)) {
  if (process.argv.includes('--watch')) await watch();
  // esbuild has printed its own errors.
  else await build().catch((error) => (error.errors ? process.exit(1) : Promise.reject(error)));
}
