// The commands in the palette, and when each can act. All others are on rows, buttons and the view's menu.
import type { Restriction } from '../engine/storage/access';
import type { Team } from '../engine/team';
import { hasWorkLeft } from '../team/goals';
import type { CommandId } from './command-ids';

export interface PaletteFacts {
  /** The teams that are open. */
  all: Team[];
  /** The team on display, which may be archived. */
  shown?: Team;
  /** The team that a command changes, if this process can change it. */
  writable?: Team;
  /** Whether the user could turn the sandbox on, or move a setup or check that runs outside it back in. */
  canUseSandbox: boolean;
}

/** A `when` clause of the editor's, or a test of the facts. */
type Condition = string | ((facts: PaletteFacts) => unknown);

const ALWAYS = 'true';
const IN_A_FOLDER = 'workspaceFolderCount > 0';

const anyTeamIs =
  (kind: Restriction['kind']): Condition =>
  ({ all }) =>
    all.some(({ restriction }) => restriction?.kind === kind);

/** The change of an archived team can still be applied. */
const applicable = (team: Team | undefined): Team['state']['result'] =>
  team && (team.whyReadOnly?.kind ?? 'archived') === 'archived' ? team.state.result : undefined;

export const PALETTE: Partial<Record<CommandId, Condition>> = {
  'muster.startTeam': IN_A_FOLDER,
  'muster.openLead': IN_A_FOLDER,
  'muster.showBoard': IN_A_FOLDER,
  'muster.showTeam': ALWAYS,
  'muster.selectTeam': IN_A_FOLDER,
  'muster.showInbox': ({ shown }) => shown,
  'muster.sendMessage': ({ writable }) => writable,

  // A team whose pause would end by itself can still be paused, because the user's pause replaces that one.
  'muster.pauseTeam': ({ writable }) => writable && (!writable.state.pause || writable.state.pause.resumeAt),
  'muster.resumeTeam': ({ writable }) => writable?.state.pause && writable.state.pause.cause !== 'budget',
  'muster.raiseBudget': ({ writable }) => writable?.state.pause?.cause === 'budget',
  'muster.continueInBackground': ({ writable }) => writable && hasWorkLeft(writable.state),
  'muster.shutdownTeam': ({ writable }) => writable,

  'muster.reviewChanges': ({ shown }) => Boolean(shown?.state.result?.files) || shown?.state.result?.undo,
  'muster.applyChanges': ({ shown }) => applicable(shown)?.files,
  'muster.undoApply': ({ shown }) => applicable(shown)?.undo,
  'muster.createBranch': ({ shown }) => shown?.state.result?.merges.length && !shown.state.result.wasDiscarded,

  'muster.takeOver': anyTeamIs('elsewhere'),
  'muster.reopenTeam': anyTeamIs('failed'),
  'muster.repairTeam': anyTeamIs('damaged'),

  'muster.addEndpoint': ALWAYS,
  'muster.chooseRecipe': IN_A_FOLDER,
  'muster.useSandbox': ({ canUseSandbox }) => canUseSandbox,
  'muster.checkSetup': ALWAYS,
  'muster.getStarted': ALWAYS,
  'muster.showLog': ALWAYS,
};

/** The context key whose value is `usableCommands`. */
export const USABLE_KEY = 'muster.usable';

export const usableCommands = (facts: PaletteFacts): string =>
  Object.entries(PALETTE)
    .flatMap(([id, condition]) => (typeof condition === 'function' && condition(facts) ? id : []))
    .join(' ');

/** The `when` clause of a command's palette entry in package.json. */
export function paletteClause(id: CommandId): string {
  const condition = PALETTE[id] ?? 'false';
  return typeof condition === 'string' ? condition : `${USABLE_KEY} =~ /${id}\\b/`;
}
