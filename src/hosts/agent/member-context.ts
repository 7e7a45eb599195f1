// The dependencies that are needed to run a member's agent.
import { join } from 'node:path';
import type { LiveState } from '../../engine/live-state';
import type { AgentDriver } from '../../engine/ports/agent';
import type { Environment } from '../../engine/ports/environment';
import type { Gateway } from '../../engine/ports/gateway';
import type { TeamForMembers } from '../../engine/ports/team-for-members';
import type { Member } from '../../team/model/state';
import type { Toolbox } from '../../tools/toolbox';
import type { Panes } from '../panes/pane';

export interface Surroundings {
  env: Pick<Environment, 'settings' | 'workspace' | 'hosts' | 'models' | 'now' | 'sleep' | 'runner' | 'sandboxes'>;
  toolbox: Toolbox;
  gateway: Gateway;
  panes: Panes;
  /** Stores prefixes as always allowed in this folder. */
  allowCommands(prefixes: string[]): Promise<void>;
  /** The team's own folder in storage. */
  folderOf(team: LiveState): string;
  showTranscript(team: LiveState, member: Member): void;
}

/** A member, and everything that is needed to run its agent. */
export interface MemberContext {
  team: TeamForMembers;
  member: Member;
  driver: AgentDriver;
  around: Surroundings;
}

/** The folder is numbered, because a member's name, such as `con`, need not be a valid file name. */
export const folderOf = ({ team, member, around }: MemberContext): string =>
  join(around.folderOf(team), 'agents', String(team.state.roster.indexOf(member)));
