import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { powerOf } from '../../../src/engine/integration/result/powerful-files';
import { filesMarkdown } from '../../../src/presentation/results';
import { git, initRepository } from '../../support/repository.mjs';
import { scratchFolder } from '../../support/rig.mjs';
import { run, withChange } from './workshop.mjs';

test.for([
  ['.vscode/tasks.json', 'editor'],
  ['packages/web/.VSCode./settings.json', 'editor'],
  ['all.code-workspace', 'editor'],
  ['.husky/pre-commit', 'git'],
  ['src/.gitattributes', 'git'],
  ['.pre-commit-config.yaml', 'git'],
  ['.github/workflows/ci.yml', 'CI'],
  ['.gitlab-ci.yml', 'CI'],
  ['.github/CODEOWNERS', 'approve'],
  ['.envrc', 'shell'],
  ['.npmrc', 'package manager'],
  ['.cargo/config.toml', 'package manager'],
  ['src/AGENTS.md', 'instructs agents'],
  ['.github/copilot-instructions.md', 'instructs agents'],
  ['.claude/settings.json', 'what agents may do'],
  ['.mcp.json', 'what agents may do'],
  ['.muster/teams.yaml', 'what agents may do'],
])('%s grants power', ([path, power]) => expect(powerOf(path)).toContain(power));

test.for(['.gitignore', '.github/FUNDING.yml', 'package.json', 'src/vscode/tasks.json', 'docs/my-agents.md', '.env'])(
  '%s grants none',
  (path) => expect(powerOf(path)).toBeUndefined(),
);

test("a review calls out such files, also renamed ones, those behind the user's links and their git hooks", async () => {
  const root = scratchFolder({ 'shared/tasks.json': '{}', 'tools/pre-push': 'true', '.envrc': 'use node', plain: '' });
  symlinkSync('shared', join(root, '.vscode'));
  git(initRepository(root), 'config', 'core.hooksPath', 'tools');
  const command = 'for f in shared/tasks.json tools/pre-push plain; do echo more >> $f; done; mv .envrc old';
  const shop = await withChange([run(command)], { root });

  const { changes } = await shop.review.diff();
  expect(Object.fromEntries(changes.map(({ path, power }) => [path, power]))).toEqual({
    old: 'can run when a shell enters the folder',
    plain: undefined,
    'shared/tasks.json': 'can make an editor run programs',
    'tools/pre-push': 'can make git run programs',
  });
  expect(filesMarkdown(changes)).toMatch(/3 changed files can affect what runs[^]*- old \(was .envrc\) can run when/);
});
