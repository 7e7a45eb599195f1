// Describes Codex's items and turns in the words that the team's views use.
import { tellsOfLimit, TOO_MANY_REQUESTS } from '../agent/provider-limits';
import { TEAM_SERVER } from '../agent/team-server';
import type { Item, Turn } from './protocol';

/** Such as `usageLimitExceeded` and `projectSpendLimitExceeded`. */
const LIMIT_KIND = /(usage|rate|spend)LimitExceeded$/i;

/**
 * Returns `undefined` for an item that is not a step, and for a call of the team's tools, which Muster records itself.
 */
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

/** What Codex said, if a provider's limit ended the turn. */
export function limitOf({ error }: Turn): string | undefined {
  if (!error) return undefined;
  const { message, codexErrorInfo: kind } = error;
  if (!kind || kind === 'other') return tellsOfLimit(message) ? message : undefined;
  const isLimit =
    typeof kind === 'string'
      ? LIMIT_KIND.test(kind)
      : Object.values(kind).some(({ httpStatusCode }) => httpStatusCode === TOO_MANY_REQUESTS);
  return isLimit ? message : undefined;
}

export const failureOf = ({ error }: Turn): string =>
  `Codex's turn failed: ${error?.message ?? 'it gave no reason'}\n` +
  'Check its model, and its login with "codex login status". Then bring the member back.';
