import type { VNode } from 'preact';
import type { BoardMember } from '../../src/view-messages/board';
import type { PageTeam } from '../../src/view-messages/team-page';
import { Icon, tint } from '../controls';
import { ArrowKeys } from './arrow-keys';
import { useDropTarget } from './assigning';
import { post } from './post';
import type { Scene } from './scene';

/** Shows a member's name and activity. Clicking it opens the member's transcript. */
export const MemberButton = ({ team, member }: { team: PageTeam; member: BoardMember }): VNode => (
  <button
    class="member"
    style={tint(member)}
    data-stop={`@${member.name}`}
    title={`${member.name}: ${member.doing}\nOpen Transcript`}
    onClick={() => post({ type: 'run', command: 'openTranscript', team: team.id, member: member.name })}
  >
    <Icon name={member.icon} />
    <bdi class="clipped">{member.name}</bdi>
    <span class="doing muted clipped">{member.doing}</span>
  </button>
);

const Seat = ({ team, member }: { team: PageTeam; member: BoardMember }): VNode => (
  <li {...useDropTarget(team, member.name, member.takesTasks)}>
    <MemberButton team={team} member={member} />
  </li>
);

export const Roster = ({ scene: { team, members } }: { scene: Scene }): VNode => (
  <ArrowKeys class="roster">
    <ul aria-label="Members">
      {members.map((member) => (
        <Seat key={member.name} team={team} member={member} />
      ))}
    </ul>
  </ArrowKeys>
);
