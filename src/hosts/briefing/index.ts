// What a member is told about itself and its team. Each briefing is stored, so a prompt only ever grows at its end.
import type { Change } from '../../team/model/change';
import { excerpt, paragraphs } from '../../team/model/text';
import { LEAD, MODEL_HOST } from '../../team/model/names';
import { isPlanning } from '../../team/members/plans';
import type { Member, TeamState } from '../../team/model/state';
import { hasEditingTools, mayWrite } from '../../team/members/write-access';
import { projectText, type Background } from './background';
import { commitmentsOf } from './commitments';
import { defuse } from './mail-text';
import agent from './prompts/agent.md?raw';
import groundRules from './prompts/ground-rules.md?raw';
import lead from './prompts/lead.md?raw';
import planMode from './prompts/plan-mode.md?raw';
import sharedFolder from './prompts/shared-folder.md?raw';
import subagent from './prompts/subagent.md?raw';
import teammate from './prompts/teammate.md?raw';
import worktree from './prompts/worktree.md?raw';

const GOAL_LENGTH = 2000;
const REVIVED = 'You were stopped, and have been brought back. Any task that you held went back to the board.';

/** These hold what members and files have said, which must not pass for mail. */
const lines = (...parts: (string | false | undefined)[]): string => defuse(parts.filter(Boolean).join('\n'));

export interface Setting extends Background {
  /** How the member reaches files, commands and the team. */
  machine: string;
  /** The size of a model session's context, in bytes. */
  room?: number;
}

export function firstBriefing(state: TeamState, member: Member, { machine, room, project, staffing }: Setting): string {
  const { judge, instructions } = member.profile;
  if (judge) return paragraphs(instructions, lines(`Your name is ${member.name}.`, machine));
  const isSubagent = member.profile.parent !== undefined;
  const howToWork = isSubagent ? subagent : member.name === LEAD ? lead : teammate;
  return paragraphs(
    howToWork.trim(),
    !isSubagent && (state.isolation === 'worktree' ? worktree : sharedFolder).trim(),
    groundRules.trim(),
    project && lines(projectText(project, room)),
    identity(member),
    lines(machine, ...staffing),
    !isSubagent && situation(state, member),
  );
}

/** It replaces all earlier briefings. */
export function briefingAfterCompaction(state: TeamState, member: Member, setting: Setting & { room: number }): string {
  const commitments = commitmentsOf(state, member, setting.room);
  return paragraphs(
    firstBriefing(state, member, setting),
    commitments.length > 0 && lines('## What you had in hand when your context was compacted', ...commitments),
  );
}

/** An agent gets its first briefing as its role, again at every start. */
export function agentPrompt(change: Change, member: Member, background: Background): string {
  const { state } = change;
  if (member.prompt !== undefined) return member.prompt;
  const text = firstBriefing(state, member, { ...background, machine: agent.trim() });
  change.emit({ type: 'briefed', member: member.name, text, edition: state.edition });
  return text;
}

/** Gives `undefined` if the member is up to date. */
export function briefingUpdate(state: TeamState, member: Member): string | undefined {
  if (member.profile.parent !== undefined || member.briefedOn === state.edition) return undefined;
  return paragraphs(
    'An update from Muster.',
    member.rejoined && member.name !== LEAD && REVIVED,
    member.rejoined && identity(member),
    // The user can give up on worktrees after members were told of them.
    state.isolation === 'shared' && member.prompt?.includes(worktree.trim()) && sharedFolder.trim(),
    situation(state, member),
  );
}

function identity(member: Member): string {
  const { name, role, roleFile, description, instructions, cwd, readOnly } = member.profile;
  return lines(
    '## You',
    `Your name is ${name}.`,
    role && `Your role: ${role}`,
    description && `What you are for: ${description}`,
    cwd && `You work in the folder ${cwd}. Your paths are relative to it.`,
    readOnly && 'You are read-only: you cannot change files.',
    isPlanning(member) && planMode.trim(),
    roleFile?.instructions && `The instructions of your role:\n${roleFile.instructions}`,
    instructions && `Your standing instructions:\n${instructions}`,
  );
}

function situation(state: TeamState, member: Member): string {
  const isLead = member.name === LEAD;
  const goal = state.goals.at(-1);
  const attached = goal?.attachments.map(({ name }) => name).join(', ');
  const roster = state.roster.map(({ name, life, profile }) => {
    const notes = [
      profile.host !== MODEL_HOST && `on ${profile.host}`,
      profile.role,
      profile.description,
      mayWrite(profile) ? !hasEditingTools(profile) && 'cannot edit files' : 'read-only',
      profile.mustPlan && 'needs its plan approved',
      life !== 'live' && life,
    ];
    return [`- ${name}`, excerpt(notes.filter(Boolean).join('; '), 300)].filter(Boolean).join(': ');
  });
  return lines(
    '## The team',
    state.named ? `Name: ${excerpt(state.name, 200)}` : 'It has no name yet.',
    state.description && `Purpose: ${excerpt(state.description, GOAL_LENGTH)}`,
    goal &&
      `${goal.report === undefined ? "The user's goal" : 'The last goal, which is finished'}: ${excerpt(goal.text, GOAL_LENGTH)}`,
    attached && `The user attached: ${attached}. Read them with read_goal.`,
    state.result?.wasDiscarded &&
      'The user has discarded the earlier changes of the team. They are gone from the files.',
    'Members:',
    ...roster,
    isLead &&
      state.named &&
      'The team is created. For work, call team_task_create with an owner. For news, call send_message.',
    isLead && state.playbook && `How to run this team:\n${state.playbook.trim()}`,
  );
}
