// Codex's items and turns, in the words of the team's views.
import type { Item, Turn } from './protocol';
import { TEAM_SERVER } from './options';

/** Nothing for an item that is no step, or that is a call of the team's tools, which Muster records itself. */
export function titleOf({ type, command, changes = [], server, tool }: Item): string | undefined {
  switch (type) {
    case 'commandExecution':
      return `running ${command ?? 'a command'}`;
    case 'fileChange':
      return `editing ${changes.map(({ path }) => path).join(', ')}`;
    case 'mcpToolCall':
      return server === TEAM_SERVER ? undefined : `calling ${tool ?? 'a tool'}`;
    case 'webSearch':
      return 'searching the web';
    default:
      return undefined;
  }
}

export const hasFailed = ({ status }: Item): boolean => status === 'failed' || status === 'declined';

export const closingText = ({ items }: Turn): string =>
  items.findLast(({ type }) => type === 'agentMessage')?.text ?? '';

export const failureOf = ({ error }: Turn): string =>
  `Codex's turn failed: ${error?.message ?? 'it gave no reason'}\n` +
  'Check its model, and its login with "codex login status". Then bring the member back.';
