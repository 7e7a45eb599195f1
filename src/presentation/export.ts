import type { Team } from '../engine/team';
import { paragraphs } from '../team/model/text';
import { addSpend, noSpend } from '../team/model/spend';
import type { Entry } from '../team/model/state';
import { messageView, taskView, teamView } from '../team/model/views';
import { codeBlock, inMarkdown } from './plain';
import { boardOf, messageMarkdown, statusMarkdown, taskMarkdown } from './summaries';

/** For people: goals and reports, roster, board and mail. */
export function exportMarkdown(team: Team): string {
  const { state } = team;
  const sections = [
    `# ${inMarkdown(state.name)}`,
    state.description && codeBlock(state.description),
    statusMarkdown(team),
    ...state.goals.map(({ text, report }, index) =>
      paragraphs(`## Goal ${index + 1}`, codeBlock(text), report && `Report:\n\n${codeBlock(report)}`),
    ),
    '## Tasks',
    ...boardOf(state).map((task) => taskMarkdown(state, task)),
    '## Messages',
    ...state.messages.map(messageMarkdown),
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

const exportEntry = (entry: Entry): object =>
  entry.kind === 'mail' ? { kind: 'mail', messages: entry.messages.map(({ id }) => id) } : entry;

/**
 * The export for programs. It uses the same shapes as the tools' results, and adds spending, attachments, subagents and
 * transcripts.
 */
export function exportJson(team: Team): string {
  const { state } = team;
  const spend = noSpend();
  for (const member of state.members.values()) addSpend(spend, member.spend);
  const whole = {
    team: teamView(state),
    spend,
    goals: state.goals,
    members: [...state.members.values()].map((member) => ({
      ...team.viewOf(member),
      spend: member.spend,
      transcript: member.transcript.map(exportEntry),
    })),
    tasks: [...state.tasks.values()].map((task) => ({ ...taskView(state, task), spend: task.spend })),
    messages: state.messages.map((message) => ({ ...messageView(message), choices: message.choices })),
  };
  return `${JSON.stringify(whole, undefined, 2)}\n`;
}
