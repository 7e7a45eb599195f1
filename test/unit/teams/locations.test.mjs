import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { locateTeams } from '../../../src/engine/storage/locations';
import { scratchFolder } from '../../support/rig.mjs';

test.for([
  ['4f2a', '4f2a'],
  ['4f2a-1', '4f2a'],
  ['-12345678', '-12345678'],
  ['-12345678-2', '-12345678'],
])('storage named %s keeps its teams in %s', async ([given, used]) => {
  const teams = await locateTeams(scratchFolder(), '/project', join('/storage', given, 'muster.muster'));
  expect(teams).toBe(join('/storage', used, 'muster.muster', 'teams'));
});

test('a folder keeps its teams when the editor gives it other storage, and another folder has its own', async () => {
  const index = scratchFolder();
  const first = await locateTeams(index, '/project', '/storage/one/muster.muster');
  expect(await locateTeams(index, '/project', '/storage/two/muster.muster')).toBe(first);
  expect(await locateTeams(index, '/other', '/storage/two/muster.muster')).not.toBe(first);
});

test('an index that cannot be read is named, and not replaced by an empty place', async () => {
  const index = scratchFolder();
  await locateTeams(index, '/project', '/storage/one/muster.muster');
  const file = join(index, 'workspaces', readdirSync(join(index, 'workspaces'))[0]);
  writeFileSync(file, '{"fol');
  await expect(locateTeams(index, '/project', '/storage/two/muster.muster')).rejects.toThrow(file);
});
