// What Check Setup has found.
import type { ModelInfo, ToolSpec } from '../models/port';
import { excerpt, paragraphs } from '../team/model/text';
import { inMarkdown } from './plain';
import { PRICES_SOURCE } from './spending';
import { table } from './summaries';

export interface SetupReport {
  hosts: ({ name: string; title: string } & (
    { ready: true; version?: string; warning?: string } | { ready: false; problem: string }
  ))[];
  /** `price` is in words. */
  models: (ModelInfo & { price: string })[];
  /** A sentence on each entry of the settings that is not valid. */
  settings: string[];
  roles: { name: string; file: string; model?: string; notApplied: string[] }[];
  /** The role files and templates that cannot be used, or that have a misspelt role. */
  problems: { file: string; line: number; cause: string }[];
  /** The editor's. */
  tools: ToolSpec[];
}

const tableOr = (none: string, head: string[], rows: string[][]): string =>
  rows.length > 0 ? table(head, rows) : none;

export const setupMarkdown = ({ hosts, models, settings, roles, problems, tools }: SetupReport): string =>
  paragraphs(
    '# Muster setup',
    settings.length > 0 &&
      table(
        ['Settings that are not valid'],
        settings.map((sentence) => [sentence]),
      ),
    'One host that is ready is enough. Whether an agent is logged in shows only when it runs.',
    table(
      ['Host', 'Name', 'State', 'What to do'],
      hosts.map((host) => [
        host.title,
        host.name,
        ...(host.ready
          ? [['Ready', host.version].filter(Boolean).join(', '), host.warning ?? '']
          : ['Not ready', host.problem]),
      ]),
    ),
    '## Language models',
    tableOr(
      'There is none. "Muster: Add Model Endpoint" adds one.',
      ['Model', 'Name', 'Context', 'Price'],
      models.map(({ name, ref, maxInputTokens, price }) => [name, ref, `${maxInputTokens} tokens`, price]),
    ),
    models.length > 0 && inMarkdown(PRICES_SOURCE, 500),
    '## Roles',
    tableOr(
      'There is no role file.',
      ['Role', 'File', 'Model', 'Not applied'],
      roles.map(({ name, file, model = '', notApplied }) => [name, file, model, notApplied.join('; ')]),
    ),
    problems.length > 0 &&
      table(
        ['File', 'Problem'],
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
