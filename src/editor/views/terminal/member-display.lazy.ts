// What a member's terminal shows: a log that grows, and below it the lines that still change.
import { wrapAnsi } from 'fast-wrap-ansi';
import type { Team } from '../../../engine/team';
import { oneLine, visible } from '../../../presentation/plain';
import { modelText, statusText } from '../../../presentation/summaries';
import { dim } from '../../../presentation/terminal-styles';
import { linesOf, questionLines, runningLines, type Calls } from '../../../presentation/transcript-lines';
import { openQuestionsOf } from '../../../team/mail/questions';
import type { Entry, Member, Message } from '../../../team/model/state';
import { OTHER_TOOL } from '../../../tools/listing';
import type { Tool } from '../../../tools/tool';

const HISTORY_ENTRIES = 300;
/**
 * A streaming line is redrawn for every chunk. Once it is longer than this, all but its last row moves up into the log.
 */
const LIVE_CHARS = 300;

/** Breaks between words, and keeps the line's indent. */
function wrap(line: string, columns: number): string[] {
  const text = line.replaceAll('\t', '    ');
  const indent = /^ */.exec(text)?.[0].slice(0, columns / 2) ?? '';
  // The last column is left free: a row that fills it would move the cursor in some terminals and not in others.
  const room = columns - indent.length - 1;
  const rows = wrapAnsi(text.slice(indent.length), room, { hard: true, trim: false }).split('\n');
  return rows.map((row, at) => indent + (at > 0 ? row.replace(/^ /, '') : row));
}

interface Frame {
  columns: number;
  /** Lines to add to the log. */
  notes?: string[];
  /** What the member's running command has printed. */
  output?: string;
}

export class MemberDisplay {
  private columns = 80;
  private readonly calls: Calls = new Map();
  private shownEntries?: number;
  private shownQuestion?: Message;
  /** The reply that is streaming in, and how much of it has moved up into the log. */
  private streamed = '';
  private logged = 0;

  constructor(private readonly builtInTools: Tool[]) {}

  next(team: Team, member: Member, { columns, notes = [], output }: Frame): { log: string[]; live: string[] } {
    this.columns = columns;
    const { transcript, openCalls } = member;
    const entries = transcript.slice(this.shownEntries ?? -HISTORY_ENTRIES);
    this.shownEntries = transcript.length;
    const log = [...notes, ...entries.flatMap((entry) => this.logEntry(entry))];
    log.push(...this.logStream(team.activities.streamedBy(member)));

    const [question, ...later] = openQuestionsOf(team.state, member.name);
    if (question && question !== this.shownQuestion) log.push(...questionLines(question));
    this.shownQuestion = question;

    const view = team.viewOf(member);
    const partial = view.status === 'working' ? visible(this.streamed.slice(this.logged)) : '';
    const asked = later.length > 0 ? `the first of ${later.length + 1} questions` : 'its question';
    const live = [
      ...(partial ? [partial] : []),
      ...(openCalls[0] && output !== undefined ? runningLines(openCalls[0], output, this.columns) : []),
      dim(oneLine(`── ${statusText(view)} · ${modelText(view)}${question ? ` · type to answer ${asked}` : ''}`, 200)),
    ];
    return { log: this.wrapped(log), live: this.wrapped(live) };
  }

  /** Tools that only model sessions get work on files, commands or the web. All other built-in tools are team tools. */
  private isTeamTool(name: string): boolean {
    return name === OTHER_TOOL || this.builtInTools.some((tool) => tool.name === name && tool.audience !== 'session');
  }

  private wrapped(lines: string[]): string[] {
    return lines.flatMap((text) => text.split('\n')).flatMap((line) => wrap(line, this.columns));
  }

  private logEntry(entry: Entry): string[] {
    const lines = linesOf(entry, this.calls, (name) => this.isTeamTool(name));
    if (entry.kind !== 'reply') return lines;
    const rest = entry.text.slice(entry.text.startsWith(this.streamed.slice(0, this.logged)) ? this.logged : 0);
    this.streamed = '';
    this.logged = 0;
    return [...(rest.trim() ? [visible(rest.trimEnd())] : []), ...lines];
  }

  /**
   * An interrupted reply enters the transcript after its stream has ended, so the position is reset only when a
   * different stream begins.
   */
  private logStream(streamed: string): string[] {
    if (!streamed) return [];
    if (!streamed.startsWith(this.streamed)) this.logged = 0;
    this.streamed = streamed;
    const from = this.logged;
    this.logged = Math.max(from, streamed.lastIndexOf('\n') + 1);
    if (streamed.length - this.logged > LIVE_CHARS) {
      const lastRow = wrap(streamed.slice(this.logged), this.columns).at(-1)?.trimStart() ?? '';
      this.logged = streamed.length - (streamed.endsWith(lastRow) ? lastRow.length : 0);
    }
    return this.logged > from ? [visible(streamed.slice(from, this.logged).replace(/\s$/, ''))] : [];
  }
}
