// The check tests the merged code, however the user's Python package is installed. Needs python3 and a package index.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { initRepository, writeFiles } from '../support/repository.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { commands, openWorkshop, run } from '../unit/merging/workshop.mjs';

/** With a socket as its input, bash may read ~/.bashrc, which can put another Python first. */
const sh = (command, cwd) =>
  execFileSync('bash', ['-c', command], { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] }).trim();
const INSTALL = 'pip install --quiet --no-index --no-build-isolation --editable .';

let buildTools;
beforeAll(() => {
  buildTools = mkdtempSync(join(tmpdir(), 'muster-'));
  sh(
    'python3 -m venv venv && venv/bin/pip install --target tools setuptools==75.8.0 wheel hatchling editables',
    buildTools,
  );
  return () => rmSync(buildTools, { recursive: true });
});
afterEach(() => vi.unstubAllEnvs());

const project = (backend, more = '') =>
  `[build-system]\nrequires = []\nbuild-backend = "${backend}"\n[project]\nname = "sums"\nversion = "1"\n${more}`;

/** Where the package's code is, and how it is built. Pip installs each of these in another way. */
const LAYOUTS = {
  'a .pth file': ['src/sums', { 'pyproject.toml': project('setuptools.build_meta') }],
  "setuptools' import hook": [
    'sums',
    { 'pyproject.toml': project('setuptools.build_meta', '[tool.setuptools]\npackages = ["sums"]\n') },
  ],
  "Hatch's import hook": [
    'sums',
    { 'pyproject.toml': project('hatchling.build', '[tool.hatch.build]\ndev-mode-exact = true\n') },
  ],
  'setup.py': [
    'sums',
    { 'setup.py': 'import setuptools\nsetuptools.setup(name="sums", version="1", packages=["sums"])\n' },
  ],
};

/** The user's project, installed as editable in an environment that is active. */
function installProject(layout, { isInside = false } = {}) {
  const [code, files] = LAYOUTS[layout];
  const root = scratchFolder({
    ...files,
    '.gitignore': '.venv\n*.egg-info\n__pycache__\n',
    [`${code}/__init__.py`]: 'from .two import TWO\n',
    [`${code}/two.py`]: 'TWO = 2\n',
    'tests/check.py': 'import sums, importlib.metadata as m\nassert sums.TWO == 2 and m.version("sums") == "1"\n',
  });
  const venv = join(isInside ? root : scratchFolder(), '.venv');
  sh(`python3 -m venv ${venv}`);
  const site = sh(`${venv}/bin/python -c "import site; print(site.getsitepackages()[0])"`);
  sh(`rm -rf ${site}/setuptools* ${site}/pkg_resources`);
  cpSync(join(buildTools, 'tools'), site, { recursive: true });
  vi.stubEnv('PATH', join(venv, 'bin') + delimiter + process.env.PATH);
  sh(INSTALL, root);
  return { root: initRepository(root), code, site };
}

const open = (root, fields, settings) =>
  openWorkshop({
    root,
    members: ['ann', 'bob', 'cy'],
    settings: { projectCommands: commands({ check: 'python tests/check.py', ...fields }), ...settings },
  });

async function expectMergedCodeIsTested(shop, code) {
  const added = await shop.deliver('ann', run(`touch ${code}/new.py; echo "import sums.new" >> tests/check.py`));
  expect(added.verdict.outcome).toBe('passed');
  for (const [member, command] of [
    ['bob', `echo "TWO = 333" > ${code}/two.py`],
    ['cy', `rm ${code}/two.py`],
  ]) {
    expect((await shop.deliver(member, run(command))).verdict.outcome).toBe('failed');
  }
}

test.for([
  ['a .pth file', true],
  ["setuptools' import hook", false],
  ["Hatch's import hook", true],
  ['setup.py', false],
])('a package that is installed through %s is imported from the worktree', async ([layout, isInside]) => {
  const { root, code } = installProject(layout, { isInside });
  await expectMergedCodeIsTested(await open(root), code);
});

test("a copied environment is the worktree's own, also where Python ignores its variables", async () => {
  const { root, code } = installProject('a .pth file', { isInside: true });
  const check = '.venv/bin/python -I tests/check.py && .venv/bin/pip --version | grep -F "$PWD/.venv"';
  const shop = await open(
    root,
    { copyFiles: ['.venv'], check },
    { worktreeFolder: join(scratchFolder(), 'with space') },
  );
  await expectMergedCodeIsTested(shop, code);
});

test.for(['a .pth file', "setuptools' import hook", 'setup.py'])(
  "a setup that installs %s into the user's environment leaves it naming the user's folder",
  async (layout) => {
    const { root, code, site } = installProject(layout);
    const worktreeFolder = scratchFolder();
    await expectMergedCodeIsTested(await open(root, { setup: INSTALL }, { worktreeFolder }), code);

    expect(sh('python -c "import sums; print(sums.__file__)"', site)).toBe(join(root, code, '__init__.py'));
    const installed = readdirSync(site, { recursive: true }).filter((name) =>
      /sums.*\.(py|pth|json|egg-link)$/.test(name),
    );
    expect(installed.length).toBeGreaterThan(0);
    for (const name of installed) expect(readFileSync(join(site, name), 'utf8')).not.toContain(worktreeFolder);
  },
);

test("an install that names another worktree is read as this one's, and the user's sitecustomize still runs", async () => {
  const { root, site } = installProject('a .pth file');
  const own = scratchFolder({ 'sitecustomize.py': 'print("customized")\n' });
  vi.stubEnv('PYTHONPATH', own);
  const shop = await open(root);
  await shop.add({ owner: 'ann' });
  await shop.add({ owner: 'bob' });
  await shop.act('ann', run('true'));
  writeFiles(site, { '0.pth': `${shop.folderOf('ann')}/src\n` });

  expect(await shop.act('bob', run('python -c "import sums; print(sums.__file__)"'))).toEqual([
    `customized\n${shop.folderOf('bob')}/src/sums/__init__.py\n[exit code 0]`,
  ]);
});
