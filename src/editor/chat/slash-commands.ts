// The slash commands that act by themselves, with no model request. Each gives its reply as Markdown.
import { findAddress } from '../../team/members/find-member';
import { USER } from '../../team/model/names';
import { paragraphs } from '../../team/model/text';
import { markRead } from '../../team/mail/receipts';
import { Refusal } from '../../team/model/refusal';
import { inboxOf } from '../../team/model/state';
import type { Desk } from '../desk';
import * as steering from '../steering';
import { sentenceInMarkdown } from '../../presentation/plain';
import { messageMarkdown, statusMarkdown, tasksMarkdown } from '../../presentation/summaries';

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

async function inbox(desk: Desk, text: string): Promise<string> {
  const team = await desk.shown();
  const owner = findAddress(team.state, splitName(text.trim() || USER, '/inbox [member]')[0]);
  const { all } = inboxOf(team.state, owner);
  const latest = all.slice(-INBOX_MESSAGES);
  const markdown = paragraphs(
    all.length > latest.length && `The last ${latest.length} of ${all.length} messages. The Inbox view has them all.`,
    ...latest.map(messageMarkdown),
  );
  if (owner === USER && !team.whyReadOnly) await team.commit(USER, (change) => markRead(change, latest));
  return markdown || sentenceInMarkdown(`There is no mail for ${owner}.`);
}

type SlashCommand = (desk: Desk, text: string) => Promise<string>;

const saying =
  (act: SlashCommand): SlashCommand =>
  async (desk, text) =>
    sentenceInMarkdown(await act(desk, text));

export const slashCommands: Partial<Record<string, SlashCommand>> = {
  create: saying((desk, text) => steering.createTeam(desk, required(text, '/create <team name>'))),
  spawn: saying(async (desk, text) => {
    const [name, prompt] = splitName(text, '/spawn <name> [first message]');
    return steering.spawnTeammate(desk, await desk.team(), name, prompt);
  }),
  send: saying(async (desk, text) => {
    const usage = '/send <member> <message>';
    const [name, content] = splitName(text, usage);
    return steering.sendMessage(desk, await desk.team(), name, required(content, usage));
  }),
  broadcast: saying(async (desk, text) =>
    steering.broadcast(desk, await desk.team(), required(text, '/broadcast <message>')),
  ),
  pause: saying(async (desk) => steering.pauseTeam(await desk.team())),
  resume: saying(async (desk) => steering.resumeTeam(await desk.team())),
  shutdown: saying(async (desk) => steering.shutDownTeam(desk, await desk.team())),
  inbox,
  tasks: async (desk) => tasksMarkdown((await desk.shown()).state),
  status: async (desk) => statusMarkdown(await desk.shown()),
};
