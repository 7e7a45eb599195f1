// Classifies the failures that providers report only as text.
import type { ModelError } from './port';

const WORDINGS: [ModelError['kind'], RegExp][] = [
  ['quota', /insufficient.(quota|credits|balance|funds)|credit balance/i],
  // This must come before the next pattern, because some providers also call their per-minute limit a quota.
  ['rate-limit', /rate.?limit|too many requests|per.min/i],
  ['quota', /(?<!disk )quota|(daily|weekly|monthly|usage|spend(ing)?).(\w{1,30}.)?limit/i],
  [
    'overflow',
    /token limit|token count (of \d+|\(\d+\)) exceeds|prompt.(is too long|tokens.exceeded)|maximum prompt length|reduce the length of the messages|context.(length|window|size|limit)/i,
  ],
  ['refused', /model.(is.)?not.(supported|enabled|available)|does not support tools/i],
  [
    'unreachable',
    /\b(ENOTFOUND|EAI_AGAIN|ECONN\w+|ETIMEDOUT|E(NET|HOST)UNREACH)\b|net::ERR_|fetch failed|socket hang up|other side closed|without a finish reason|(network|internet) connection|overloaded/i,
  ],
  // Copilot reports its temporary faults as plain errors.
  [
    'unreachable',
    /^(Server error\b|Request Failed: (408|5\d\d|internal_error|service_unavailable)\b|Stream closed prematurely|Response contained no choices|canceled by server)/,
  ],
];

export const kindOfFailure = (message: string): ModelError['kind'] =>
  WORDINGS.find(([, wording]) => wording.test(message))?.[0] ?? 'other';
