import { expect, test } from 'vitest';
import { matchesTool } from '../../../src/team/members/tool-limits';

test.for([
  ['read_file', 'read_file', true],
  ['read', 'read_file', false],
  ['*', 'read_file', true],
  ['MCP-git**', 'mcp_github_search', true],
  ['*_file', 'read_files', false],
  ['mcp_*_get_*', 'mcp_github_get_issue', true],
  ['mcp_*_get_*', 'mcp_github_set_issue', false],
  ['ab*ba', 'aba', false],
])('the pattern %s and the tool %s give %s', ([pattern, name, fits]) => {
  expect(matchesTool([pattern], name)).toBe(fits);
});

test('a pattern with very many stars is judged like any other', () => {
  expect(matchesTool([`read${'*a'.repeat(30_000)}`], 'read_file')).toBe(false);
  expect(matchesTool([`${'*a'.repeat(40)}*b`], 'a'.repeat(120))).toBe(false);
});
