// Beside the conversation: who is on the team, what each is doing, and what they have noted for each other.
import type { VNode } from 'preact';
import type { BoardMember } from '../../src/view-messages/board';
import type { TeamPageParts } from '../../src/view-messages/team-page';
import { Icon, Mark, Name, tint } from '../controls';
import { Markdown } from '../markdown';
import { ArrowKeys } from './arrow-keys';
import { running } from './post';
import type { Scene } from './scene';

function Seat({ team, member }: { team: string; member: BoardMember }): VNode {
  const { name, icon, doing, runsOn, sandbox } = member;
  return (
    <button
      class="seat"
      style={tint(member)}
      data-stop={`@${name}`}
      title={[`${name}: ${doing}`, runsOn, sandbox?.sentence, 'Open Transcript'].filter(Boolean).join('\n')}
      onClick={running('openTranscript', { team, member: name })}
    >
      <Icon name={icon} />
      <span class="who">
        <bdi class="clipped">{name}</bdi>
        <span class="runs-on muted clipped">{runsOn}</span>
      </span>
      {sandbox && (
        <Mark icon={sandbox.isSandboxed ? 'shield' : 'unlock'} tone={sandbox.isSandboxed ? undefined : 'doubtful'} />
      )}
      <span class="doing muted clipped">{doing}</span>
      <span class="unseen">{sandbox?.label}</span>
    </button>
  );
}

export function Crew({ scene: { team, members }, notes }: { scene: Scene; notes: TeamPageParts['notes'] }): VNode {
  return (
    <div class="crew">
      <h2>
        Members <span class="muted">{team.sandbox}</span>
      </h2>
      <ArrowKeys class="seats">
        <ul aria-label="Members">
          {members.map((member) => (
            <li key={member.name}>
              <Seat team={team.id} member={member} />
            </li>
          ))}
        </ul>
      </ArrowKeys>
      {notes.length > 0 && (
        <details open={matchMedia('(width >= 800px)').matches}>
          <summary>
            Notes <span class="badge">{notes.length}</span>
          </summary>
          {notes.map(({ author, text }) => (
            <div class="team-note">
              <Name person={author} />
              <Markdown text={text} team={team.id} member={author.name} />
            </div>
          ))}
        </details>
      )}
    </div>
  );
}
