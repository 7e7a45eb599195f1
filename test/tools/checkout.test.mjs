import { expect, test } from 'vitest';
import { root } from '../../scripts/project.mjs';
import { filesOf, git } from '../support/repository.mjs';
import { scratchFolder } from '../support/rig.mjs';

function checkOut(...settings) {
  const folder = scratchFolder();
  git(root, ...settings.flatMap((setting) => ['-c', setting]), 'checkout-index', '--all', `--prefix=${folder}/`);
  return filesOf(folder);
}

test('a checkout with the settings of Git for Windows has the same bytes as one on Linux', () => {
  const onLinux = checkOut('core.autocrlf=false');
  const onWindows = checkOut('core.autocrlf=true', 'core.eol=crlf');
  expect(Object.keys(onLinux).filter((path) => onWindows[path] !== onLinux[path])).toEqual([]);
  expect(onWindows['test/unit/roles/sample/workspace/.claude/agents/windows.md']).toContain('\r\n');
});
