// The slash commands that act by themselves, with no model request. Each gives its reply as Markdown.
import type { Muster } from '../../app';
import { parseAttempts } from '../../app/user-actions/attempts';
import { broadcast, markMailRead, sendMessage, spawnTeammate } from '../../app/user-actions/members';
import { createTeam, pauseTeam, resumeTeam, type GoalWish } from '../../app/user-actions/teams';
import { sentenceInMarkdown } from '../../presentation/plain';
import { messageMarkdown, statusMarkdown, tasksMarkdown } from '../../presentation/summaries';
import { findAddress } from '../../team/members/find-member';
import { USER } from '../../team/model/names';
import { Refusal } from '../../team/model/refusal';
import { inboxOf } from '../../team/model/state';
import { paragraphs } from '../../team/model/text';
import { askToShutDown } from '../commands/team-commands';

const INBOX_MESSAGES = 20;

function required(text: string | undefined, usage: string): string {
  if (text?.trim()) return text.trim();
  throw new Refusal('INVALID_ARGUMENT', `Write it as: ${usage}`);
}

/** Splits `name the rest`. People also write `@name`, `name:` and `name,`. */
function splitName(text: string, usage: string): [name: string, rest: string] {
  const [, name, rest = ''] = /^\s*@?(\S+?)[:,]?(?:\s+([^]*))?$/.exec(text) ?? [];
  return [required(name, usage), rest];
}

/** Splits `3 the goal`, or `gpt-5,codex the goal`. */
export function splitAttempts(muster: Muster, text: string): Pick<GoalWish, 'text' | 'attempts'> {
  const usage = '/attempts <2 to 4, or models and agents separated by commas> <goal>';
  const [, written, goal] = /^\s*(\d+|(?:[^\s,]+, ?)+[^\s,]+)\s+([^]*)$/.exec(text) ?? [];
  return { attempts: parseAttempts(muster, required(written, usage)), text: required(goal, usage) };
}

async function inbox(muster: Muster, text: string): Promise<string> {
  const team = await muster.shown();
  const owner = findAddress(team.state, splitName(text.trim() || USER, '/inbox [member]')[0]);
  const { all } = inboxOf(team.state, owner);
  const latest = all.slice(-INBOX_MESSAGES);
  const markdown = paragraphs(
    all.length > latest.length && `The last ${latest.length} of ${all.length} messages. The Inbox view has them all.`,
    ...latest.map(messageMarkdown),
  );
  if (owner === USER && !team.whyReadOnly) await markMailRead(team, latest);
  return markdown || sentenceInMarkdown(`There is no mail for ${owner}.`);
}

type SlashCommand = (muster: Muster, text: string) => Promise<string>;

const saying =
  (act: SlashCommand): SlashCommand =>
  async (muster, text) =>
    sentenceInMarkdown(await act(muster, text));

/**
 * Wraps a command whose reply does not name its team. While an archived team is selected, the command acts on another
 * team, so the reply has to say which.
 */
const onCurrentTeam = (act: SlashCommand): SlashCommand =>
  saying(async (muster, text) => {
    const said = await act(muster, text);
    const [team, shown] = [await muster.team(), await muster.shown()];
    return team === shown ? said : `${shown.state.name} is read-only, so this went to ${team.state.name}. ${said}`;
  });

export const slashCommands: Partial<Record<string, SlashCommand>> = {
  create: saying((muster, text) => createTeam(muster, required(text, '/create <team name>'))),
  spawn: onCurrentTeam(async (muster, text) => {
    const [name, prompt] = splitName(text, '/spawn <name> [first message]');
    return spawnTeammate(muster, await muster.team(), name, prompt);
  }),
  send: onCurrentTeam(async (muster, text) => {
    const usage = '/send <member> <message>';
    const [name, content] = splitName(text, usage);
    return sendMessage(muster, await muster.team(), name, required(content, usage));
  }),
  broadcast: onCurrentTeam(async (muster, text) =>
    broadcast(muster, await muster.team(), required(text, '/broadcast <message>')),
  ),
  pause: saying(async (muster) => pauseTeam(await muster.team())),
  resume: saying(async (muster) => resumeTeam(await muster.team())),
  shutdown: saying(async (muster) => askToShutDown(muster, await muster.team())),
  inbox,
  tasks: async (muster) => tasksMarkdown((await muster.shown()).state),
  status: async (muster) => statusMarkdown(await muster.shown()),
};
