import { expect, test } from 'vitest';
import { modelInfo } from '../../support/engine.mjs';
import { startRig } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';

const models = ['test/usual', 'test/added'].map((ref) => modelInfo(ref));

test.each([undefined, 'test/usual'])(
  'with muster.defaultModel %s, a team that is started on a model keeps it, for teammates and the next goal too',
  async (defaultModel) => {
    const script = ({ member, step }) =>
      member === 'lead' && step === 0
        ? call('team_create', { team_name: 'crew', members: [{ name: 'ann' }] })
        : 'Done.';
    const rig = await startRig({ models, script, settings: { defaultModel } });
    await rig.goal('first', { chosenModel: 'test/added' });
    await rig.rest();
    await rig.goal('second');
    await rig.rest();
    expect(rig.requests.map(({ model }) => model)).toEqual(['test/added', 'test/added', 'test/added']);
    expect(rig.team.state.members.get('ann').profile.model).toBe('test/added');
  },
);
