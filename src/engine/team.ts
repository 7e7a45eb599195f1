import { Activities } from './activities';
import { settingsFor } from './carried-settings';
import { Integration } from './integration';
import { JournaledState, type Archive } from './journaled-state';
import type { Environment } from './ports/environment';
import type { Settings } from './ports/settings';
import { MemberSandboxes } from './sandboxing/member-sandboxes';
import type { Opened } from './storage/store';

/**
 * An open team with all its parts, which `Teams` gives to code that acts for the user. The parts never see this type:
 * each is given a `LiveState` or a `TeamForMembers`, and its own ports.
 */
export interface Team extends JournaledState, Pick<Activities, 'viewOf' | 'sinceOf' | 'dialogs' | 'onProgress'> {
  readonly env: Environment;
  readonly activities: Activities;
  readonly integration: Integration;
  readonly sandboxes: MemberSandboxes;
  readonly isFromElsewhere: boolean;
  readonly imageFolder: string;
  /** This process's settings, within those that the team carries. `env.settings` gives the same. */
  settings(): Settings;
}

export function assembleTeam(
  { state, access }: Pick<Opened, 'state' | 'access'>,
  archive: Archive,
  around: Environment,
  { imageFolder, isFromElsewhere = false }: { imageFolder: string; isFromElsewhere?: boolean },
): Team {
  const settings = (): Settings => settingsFor(state, around);
  const env = { ...around, settings };
  const journaled = new JournaledState(state, env, access, archive);
  const activities = new Activities(journaled, () => env.now());
  return Object.assign(journaled, {
    env,
    settings,
    activities,
    integration: new Integration(journaled, activities, env),
    sandboxes: new MemberSandboxes(journaled, env),
    isFromElsewhere,
    imageFolder,
    viewOf: activities.viewOf.bind(activities),
    sinceOf: activities.sinceOf.bind(activities),
    dialogs: activities.dialogs.bind(activities),
    onProgress: activities.onProgress.bind(activities),
  });
}
