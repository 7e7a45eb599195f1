import { expect, test } from 'vitest';
import { createApi } from '../../../src/api';
import { roleQuestionFor } from '../../../src/app/template-roles';
import { loadCatalog } from '../../../src/roles/catalog';
import { misspeltRolesIn } from '../../../src/roles/misspelt-roles';
import { outsideCaller } from '../../../src/tools/outside-caller';
import { startRig } from '../../support/rig.mjs';

const withRole = (role) =>
  startRig({
    files: {
      '.claude/agents/reviewer.md': '---\nname: reviewer\ntools: Read\n---\nLook.',
      '.claude/agents/test.md': '---\nname: api-designer\n---\n',
      '.claude/agents/auditor.md': '---\ntools: [Read\n---\n',
      '.muster/teams/pair.yaml': `members:\n  - name: bob\n  - name: ann\n    role: ${role}\n`,
    },
  });

test.for([
  ['reviwer', 'reviewer'],
  ['Reviewers', 'reviewer'],
  ['API designer', 'api-designer'],
  ['ｒｅｖｉｅｗｅｒ', 'reviewer'],
  ['tset', 'test'],
  ['.claude/agents/reviewer.md', 'reviewer'],
  ['auditer', 'auditor'],
  ['REVIEWER', undefined],
  ['writer', undefined],
  ['rust', undefined],
  ['backend developer', undefined],
])('the role %s is taken for a slip for %s', async ([role, nearest]) => {
  const { muster } = await withRole(role);
  const slip = { file: '.muster/teams/pair.yaml', line: 4, cause: expect.stringContaining(`mean "${nearest}"?`) };
  expect(misspeltRolesIn(await loadCatalog(muster.env.workspace))).toMatchObject(nearest ? [slip] : []);
});

test.for([
  ['nearest', { role: 'reviewer', readOnly: true }],
  ['asWritten', { role: 'reviwer', readOnly: undefined }],
])('a template with a slip starts only with an answer, such as %s', async ([answer, profile]) => {
  const rig = await withRole('reviwer');
  const asAgentInChat = outsideCaller(rig.muster.open, rig.muster.toolbox, 'agent-mode');
  const { error } = await asAgentInChat('team_create', { team_name: 'x', template: 'pair' });
  expect(error.message).toContain('"reviewer"');
  await expect(rig.goal('Go.', { template: 'pair' })).rejects.toThrow('"reviewer"');
  expect(rig.teams.all()).toEqual([]);

  const { value: roles } = (await roleQuestionFor(rig.muster.env.workspace, 'pair'))[answer];
  const { role, readOnly } = (await rig.goal('Go.', { template: 'pair', roles })).state.members.get('ann').profile;
  expect({ role, readOnly }).toEqual(profile);
});

test.for([
  ['createTeam', (api) => api.createTeam({ name: 'x', template: 'pair' })],
  ['callTool', (api) => api.callTool('team_create', { team_name: 'x', template: 'pair' })],
])("a program's %s takes a label that resembles a role as it is written", async ([, start]) => {
  const rig = await withRole('reviewers');
  await start(createApi(rig.muster));
  const { role, readOnly } = rig.teams.all()[0].state.members.get('ann').profile;
  expect({ role, readOnly }).toEqual({ role: 'reviewers', readOnly: undefined });
});
