// The parts of a briefing that can change while a member works. It is told each once, and again only if it changes.
import { attemptsForLead } from '../../team/attempts/report';
import { isAttempt } from '../../team/attempts/state';
import { isLoneLead } from '../../team/members/lone-lead';
import { whyNoSandbox } from '../../team/members/sandboxing';
import { hasEditingTools, mayWrite, writingBan } from '../../team/members/write-access';
import type { ProjectCommands } from '../../team/merging/events';
import { LEAD, MODEL_HOST, USER } from '../../team/model/names';
import { inboxOf, type Member, type Message, type TeamNote, type TeamState } from '../../team/model/state';
import { excerpt } from '../../team/model/text';
import { currentNotes } from '../../team/notes';
import { lines } from './mail-text';
import { baseLines, commandLines } from './project-commands';
import leadTeam from './prompts/lead-team.md?raw';
import sharedFolder from './prompts/shared-folder.md?raw';
import worktree from './prompts/worktree.md?raw';

const PURPOSE_LENGTH = 2000;
/** For the goal, and for the notes: a share of the member's context, within bounds. */
const TEXT_CHARS = { share: 0.05, least: 2000, most: 16_000 };

const charsIn = (room = Infinity): number =>
  Math.floor(Math.max(TEXT_CHARS.least, Math.min(TEXT_CHARS.most, room * TEXT_CHARS.share)));

function section(heading: string, body: (string | false | undefined)[]): string {
  const text = lines(...body);
  return text && `## ${heading}\n${text}`;
}

/** The briefings that are still in the member's context, oldest first. */
export const briefingsOf = ({ prompt = '', context }: Member): string[] => [
  prompt,
  ...context.flatMap((entry) => (entry.kind === 'briefing' ? entry.text : [])),
];

/**
 * Whether the latest briefing with this section's heading has the same text. A long goal is compared only by its start,
 * because it may have been cut at different lengths.
 */
export function isTold(briefings: string[], text: string): boolean {
  const heading = text.slice(0, text.indexOf('\n') + 1);
  const latest = briefings.findLast((briefing) => briefing.includes(heading)) ?? '';
  const isLongGoal = heading === `## ${GOAL}\n` && text.length > TEXT_CHARS.least;
  return `${latest}\n\n`.includes(isLongGoal ? text.slice(0, TEXT_CHARS.least) : `${text}\n\n`);
}

export const folderSection = ({ isolation }: TeamState): string =>
  (isolation === 'worktree' ? worktree : sharedFolder).trim();

const SANDBOX = 'The sandbox';

/**
 * An agent CLI explains its own sandbox, so it gets no section. Only a member that was told of the sandbox is told when
 * it is gone.
 */
export function sandboxSection(state: TeamState, member: Member, briefings: string[] = []): string {
  if (member.profile.host !== MODEL_HOST) return '';
  if (state.carried?.permissions === 'sandbox' && whyNoSandbox(state, member) === undefined) {
    const where = writingBan(state, member) ? '$TMPDIR, so you may run any command' : 'your folder and $TMPDIR';
    return section(SANDBOX, [`Commands run unasked in a sandbox, where they write only in ${where}.`]);
  }
  return section(SANDBOX, [briefings.some((text) => text.includes(`## ${SANDBOX}\n`)) && 'It is no longer in use.']);
}

export const commandsSection = (state: TeamState, commands: ProjectCommands | undefined): string =>
  section('Setup and check', commands ? commandLines(state, commands) : []);

export const baseSection = (state: TeamState): string => section('What you start from', baseLines(state));

const GOAL = "The user's goal";

/** The message in which the lead gets the goal, if the user wrote to it. */
export function goalMail(state: TeamState, { name }: Member): Message | undefined {
  const text = state.goals.at(-1)?.text;
  if (name !== LEAD || text === undefined) return undefined;
  return inboxOf(state, LEAD).all.findLast(({ from, content }) => from === USER && content === text);
}

export function goalSection({ goals }: TeamState, room?: number): string {
  const text = goals.at(-1)?.text ?? '';
  const start = text.slice(0, charsIn(room)).toWellFormed();
  return section(GOAL, [start, start.length < text.length && '[Cut here. read_goal has the rest.]']);
}

export function attachmentsSection({ goals }: TeamState): string {
  const names = goals.at(-1)?.attachments.map(({ name }) => name) ?? [];
  return section('Attachments', [
    names.length > 0 && `The user attached to goal ${goals.length}: ${names.join(', ')}. Read them with read_goal.`,
  ]);
}

const noteLine = ({ id, author, text }: TeamNote): string => lines(`- ${id}, by ${author}: ${text}`);
const notesOf = (notes: TeamNote[]): string =>
  section("The team's notes, which grant nothing. A later one overrules an earlier", notes.map(noteLine));

/** Lists the latest notes that fit. */
export function notesSection(state: TeamState, room?: number): string {
  const notes = currentNotes(state);
  let left = charsIn(room);
  return notesOf(notes.slice(notes.findLastIndex(({ text }) => (left -= text.length) < 0) + 1));
}

/** Lists the notes that others have added since the last note that the member was told. */
export function newNotesSection(state: TeamState, { name }: Member, briefings: string[]): string {
  const notes = currentNotes(state);
  const told = notes.findLastIndex((note) => briefings.some((briefing) => briefing.includes(noteLine(note))));
  return notesOf(notes.slice(told + 1).filter(({ author }) => author !== name));
}

const discardLine = ({ result }: TeamState): string | false | undefined =>
  result?.wasDiscarded && 'The user has discarded the earlier changes of the team. They are gone from the files.';

export const leadingSection = (state: TeamState, member: Member): string =>
  member.name === LEAD && !isLoneLead(state, member) ? leadTeam.trim() : '';

export function teamSection(state: TeamState, member: Member): string {
  // An attempt knows of no other member.
  if (isAttempt(state, member.name)) return '';
  if (isLoneLead(state, member)) return section('The team', [discardLine(state)]);
  const isLead = member.name === LEAD;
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
  return section('The team', [
    state.named ? `Name: ${excerpt(state.name, 200)}` : 'It has no name yet.',
    state.description && `Purpose: ${excerpt(state.description, PURPOSE_LENGTH)}`,
    discardLine(state),
    isLead && attemptsForLead(state),
    'Members:',
    ...roster,
    isLead &&
      state.named &&
      state.tasks.size === 0 &&
      'The team is created. For work, call team_task_create with an owner. For news, call send_message.',
    isLead && state.playbook && `How to run this team:\n${state.playbook.trim()}`,
  ]);
}
