import * as z from 'zod';
import type { ToolCall } from '../team/model/events';
import { excerpt } from '../team/model/text';
import { OTHER_TOOL } from './listing';

/** The fields that say what a call is about, most telling first. */
const TELLING = [
  'command',
  'pattern',
  'path',
  'url',
  'glob',
  'recipient',
  'target',
  'task_id',
  'job_id',
  'subject',
  'member_name',
  'agent_name',
  'name',
  'team_name',
  'description',
];

/** A tool call in one short line, for the tree, terminals and chat. */
export function describeCall({ name, input }: Pick<ToolCall, 'name' | 'input'>): string {
  const fields = z.record(z.string(), z.unknown()).safeParse(input).data ?? {};
  if (name === OTHER_TOOL && typeof fields.name === 'string')
    return excerpt(
      [fields.name, fields.args]
        .flat()
        .filter((part) => typeof part === 'string')
        .join(' '),
      120,
    );
  const about = TELLING.map((field) => fields[field]).find((value) => typeof value === 'string');
  return excerpt([name, fields.action, about].filter((part) => typeof part === 'string').join(' '), 120);
}

/** In a transcript, an external agent's step is shown by its own title. */
export const titleOfCall = (call: ToolCall): string => describeCall(call).replace(/^step /, '');
