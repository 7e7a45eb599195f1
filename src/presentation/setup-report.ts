// What Check Setup has found.
import type { ModelInfo, ToolSpec } from '../models/port';
import type { Permissions } from '../permissions/judge';
import type { Availability } from '../sandbox/port';
import { excerpt, paragraphs } from '../team/model/text';
import { codeBlock, inMarkdown } from './plain';
import { PRICES_SOURCE } from './spending';
import { table } from './summaries';

export interface SetupReport {
  /** `outside` lists the steps (setup, check) that the user lets run outside the sandbox. */
  sandbox: Availability & { permissions: Permissions; outside: string[] };
  /**
   * A sentence about the entries of `muster.fallbackModels` that match no model, if there are any. It is also in
   * `settings`.
   */
  unknownFallbacks?: string;
  hosts: ({ name: string; title: string } & (
    { ready: true; version?: string; warning?: string } | { ready: false; problem: string }
  ))[];
  /** `price` is formatted for display. */
  models: (ModelInfo & { price: string })[];
  /** A sentence on each entry of the settings that is not valid. */
  settings: string[];
  roles: { name: string; file: string; model?: string; notApplied: string[] }[];
  /** The role files and templates that cannot be used, or that have a misspelt role. */
  problems: { file: string; line: number; cause: string }[];
  /** The editor's tools. */
  tools: ToolSpec[];
}

const tableOr = (none: string, head: string[], rows: string[][]): string =>
  rows.length > 0 ? table(head, rows) : none;

/** If there is a remedy, the text ends with a colon so that the caller can append the command. */
export function sandboxText(sandbox: SetupReport['sandbox']): string {
  const { permissions, outside } = sandbox;
  if (!sandbox.available) {
    const asking = permissions === 'auto' ? '' : " Members' commands need your approval.";
    const remedy = sandbox.remedy === undefined ? '' : ' To fix this, run:';
    return `There is no sandbox here. ${sandbox.reason}${asking} The setup and the check run with your rights.${remedy}`;
  }
  if (permissions !== 'sandbox')
    return `The sandbox works here, but is not in use. To use it, change muster.permissions from "${permissions}" to "sandbox".`;
  const exceptions = outside.map((step) => ` You let the ${step} run outside it.`);
  return `The sandbox works here, and teams in worktrees use it.${exceptions.join('')}`;
}

export const setupMarkdown = ({ sandbox, hosts, models, settings, roles, problems, tools }: SetupReport): string =>
  paragraphs(
    '# Muster setup',
    settings.length > 0 &&
      table(
        ['Settings that are not valid'],
        settings.map((sentence) => [sentence]),
      ),
    'A host is where a member runs: a language model or an agent CLI. You need only one that is ready. Muster cannot tell whether an agent is logged in until it runs.',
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
    '## Sandbox',
    inMarkdown(sandboxText(sandbox), 2000),
    !sandbox.available && sandbox.remedy && codeBlock(sandbox.remedy),
    '## Language models',
    tableOr(
      'No language model is available. To add one, run "Muster: Add Model Endpoint".',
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
    'To let members use these tools, list them in a role or in `muster.memberTools`. Agent CLIs do not get them.',
    tableOr(
      'The editor offers no tools.',
      ['Tool', 'What it does'],
      tools.map(({ name, description }) => [name, excerpt(description, 100)]),
    ),
  );
