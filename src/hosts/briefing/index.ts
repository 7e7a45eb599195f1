// What a member is told about itself and its team. Each briefing is stored, so a prompt only ever grows at its end.
import { hasGoalAsTask, isAttempt } from '../../team/attempts/state';
import type { Change } from '../../team/model/change';
import { paragraphs } from '../../team/model/text';
import { LEAD, MODEL_HOST } from '../../team/model/names';
import { isPlanning } from '../../team/members/plans';
import { openGoal, type Member, type TeamState } from '../../team/model/state';
import { projectText, type Background } from './background';
import { commitmentsOf } from './commitments';
import { lines } from './mail-text';
import agent from './prompts/agent.md?raw';
import attempt from './prompts/attempt.md?raw';
import groundRules from './prompts/ground-rules.md?raw';
import leadEndTurn from './prompts/lead-end-turn.md?raw';
import lead from './prompts/lead.md?raw';
import planMode from './prompts/plan-mode.md?raw';
import subagent from './prompts/subagent.md?raw';
import teammate from './prompts/teammate.md?raw';
import * as sections from './sections';

const REVIVED = 'You were stopped, and have been brought back. Any task that you held went back to the board.';

export interface Setting extends Background {
  /** How the member reaches files, commands and the team. */
  machine: string;
  /** The size of a model session's context, in bytes. */
  room?: number;
}

function howToWork(state: TeamState, { name, profile }: Member): string {
  if (profile.parent !== undefined) return subagent.trim();
  if (name !== LEAD) return (isAttempt(state, name) ? attempt : teammate).trim();
  return paragraphs(lead.trim(), profile.host === MODEL_HOST && leadEndTurn.trim());
}

/** The parts that all teammates share come first, so that a provider's prompt cache can serve them to each one. */
export function firstBriefing(state: TeamState, member: Member, setting: Setting): string {
  const { machine, room, project, commands, staffing } = setting;
  const { judge, instructions } = member.profile;
  if (judge) return paragraphs(instructions, lines(`Your name is ${member.name}.`, machine));
  const isOnRoster = member.profile.parent === undefined;
  const isGoalInMail = hasGoalAsTask(state, member)
    ? member.prompt === undefined
    : sections.goalMail(state, member)?.state === 'queued';
  const needsGoal = isOnRoster && state.goals.length > 0 && !isGoalInMail;
  return paragraphs(
    howToWork(state, member),
    sections.leadingSection(state, member),
    isOnRoster && sections.folderSection(state),
    groundRules.trim(),
    sections.sandboxSection(state, member),
    project && lines(projectText(project, room)),
    sections.commandsSection(state, commands),
    sections.baseSection(state),
    needsGoal && paragraphs(sections.goalSection(state, room), !openGoal(state) && 'That goal is finished.'),
    isOnRoster && sections.attachmentsSection(state),
    sections.notesSection(state, room),
    identity(member),
    lines(machine, ...staffing),
    isOnRoster && sections.teamSection(state, member),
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

/** Only what has changed since the member was last told. Returns `undefined` if it is up to date. */
export function briefingUpdate(state: TeamState, member: Member): string | undefined {
  if (member.profile.parent !== undefined) return undefined;
  const briefings = sections.briefingsOf(member);
  const current = [
    sections.leadingSection(state, member),
    sections.folderSection(state),
    sections.sandboxSection(state, member, briefings),
    sections.commandsSection(state, state.trial.commands),
    sections.baseSection(state),
    sections.goalMail(state, member) || hasGoalAsTask(state, member) ? '' : sections.goalSection(state),
    sections.attachmentsSection(state),
    sections.teamSection(state, member),
  ];
  const news = paragraphs(
    member.rejoined && member.name !== LEAD && REVIVED,
    member.rejoined && identity(member),
    ...current.filter((text) => text && !sections.isTold(briefings, text)),
    sections.newNotesSection(state, member, briefings),
  );
  return news ? paragraphs('An update from Muster.', news) : undefined;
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
