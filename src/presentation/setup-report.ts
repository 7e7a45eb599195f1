// What Check Setup has found.
import type { ModelInfo, ToolSpec } from '../models/port';
import { excerpt, paragraphs } from '../team/model/text';
import { table } from './summaries';

export interface SetupReport {
  hosts: ({ name: string; title: string } & ({ ready: true; version?: string } | { ready: false; problem: string }))[];
  models: ModelInfo[];
  roles: { name: string; file: string; model?: string; notApplied: string[] }[];
  /** The role files and templates that cannot be used. */
  problems: { file: string; line: number; cause: string }[];
  /** The editor's. */
  tools: ToolSpec[];
}

const tableOr = (none: string, head: string[], rows: string[][]): string =>
  rows.length > 0 ? table(head, rows) : none;

export const setupMarkdown = ({ hosts, models, roles, problems, tools }: SetupReport): string =>
  paragraphs(
    '# Muster setup',
    'One host that is ready is enough. Whether an agent is logged in shows only when it runs.',
    table(
      ['Host', 'Name', 'State', 'What to do'],
      hosts.map((host) => [
        host.title,
        host.name,
        ...(host.ready ? [['Ready', host.version].filter(Boolean).join(', '), ''] : ['Not ready', host.problem]),
      ]),
    ),
    '## Language models',
    tableOr(
      'There is none. "Muster: Add Model Endpoint" adds one.',
      ['Model', 'Name', 'Context'],
      models.map(({ name, ref, maxInputTokens }) => [name, ref, `${maxInputTokens} tokens`]),
    ),
    '## Roles',
    tableOr(
      'There is no role file.',
      ['Role', 'File', 'Model', 'Not applied'],
      roles.map(({ name, file, model = '', notApplied }) => [name, file, model, notApplied.join('; ')]),
    ),
    problems.length > 0 &&
      table(
        ['Cannot be used', 'Why'],
        problems.map(({ file, line, cause }) => [`${file}, line ${line}`, cause]),
      ),
    "## The editor's tools",
    'A role or `muster.memberTools` gives these to model sessions.',
    tableOr(
      'There is none.',
      ['Tool', 'What it does'],
      tools.map(({ name, description }) => [name, excerpt(description, 100)]),
    ),
  );
