// A team's members and tasks as the board shows them.
import type { Team } from '../../engine/team';
import type { Verdict } from '../../team/merging/events';
import { isBack, isFailure } from '../../team/merging/state';
import { isGone, isHosted, type Task, type TeamState } from '../../team/model/state';
import type { BoardMember, Card, Tone } from '../../view-messages/board';
import { doingText, iconOf, personOf } from '../members';
import { oneLine } from '../plain';
import { isFlagged, verdictText } from '../results';
import { sandboxStanding } from '../sandboxing';
import { modelText, stageOf, taskStanding } from '../summaries';

export const boardMembers = (team: Team): BoardMember[] =>
  team.state.roster.map((member) => ({
    ...personOf(team.state, member.name),
    icon: iconOf(team, member),
    doing: oneLine(doingText(team, member), 200),
    takesTasks: isHosted(member) && !isGone(member),
    runsOn: isHosted(member) ? oneLine(modelText(team.viewOf(member))) : '',
    sandbox: sandboxStanding(team, member),
  }));

export function verdictTone(verdict: Verdict): Tone {
  if (isFailure(verdict)) return 'bad';
  return verdict.outcome === 'passed' && !isFlagged(verdict) ? 'good' : 'doubtful';
}

function toneOf(task: Task): Card['tone'] {
  const { status, verdict } = task;
  if (isBack(task)) return 'bad';
  if (status !== 'completed' || !verdict) return undefined;
  if (verdict.outcome === 'unchecked' && !isFlagged(verdict)) return undefined;
  return verdictTone(verdict) === 'good' ? 'good' : 'doubtful';
}

export function cardOf(state: TeamState, task: Task): Card {
  const { id, revision, subject, owner, blockedBy } = task;
  const stage = stageOf(state, task);
  return {
    id,
    revision,
    subject: oneLine(subject, 200),
    stage,
    owner: owner === null ? undefined : personOf(state, owner),
    blockedBy,
    note: verdictText(task) ?? (stage === 'blocked' ? oneLine(taskStanding(state, task)) : undefined),
    tone: toneOf(task),
  };
}
