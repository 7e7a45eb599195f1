// What the stand-ins share: refusing a request, and reading its conversation.
import { createHash } from 'node:crypto';

/** The provider's answer to a request that breaks one of its rules. */
export class Refused extends Error {
  constructor(message, status = 400) {
    super(message);
    this.status = status;
  }
}

export function demand(holds, message, status) {
  if (!holds) throw new Refused(message, status);
}

/** This is stricter than a provider, because `known` has only the fields that Muster needs. */
export function onlyFields(object, known, wording) {
  for (const field of Object.keys(object)) demand(known.includes(field), wording(field));
}

/** A digest of a prompt that does not depend on where its cache marks are. */
export const digestOf = (...prompt) =>
  createHash('sha256')
    .update(JSON.stringify(prompt, (key, value) => (key === 'cache_control' ? undefined : value)))
    .digest('hex')
    .slice(0, 16);

export const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map(({ text = '' }) => text).join('');

/** Adds a result to a conversation that is in the shape of the model port. */
export function addResult(messages, call, output) {
  if (messages.at(-1)?.role !== 'results') messages.push({ role: 'results', results: [] });
  messages.at(-1).results.push({ call, output });
}

/** Each call has its result in the next message. */
export function checkPairs(messages, { unanswered, unasked }) {
  [...messages, {}].forEach(({ results = [] }, index) => {
    const made = (messages[index - 1]?.calls ?? []).map(({ id }) => id);
    const answered = results.map(({ call }) => call);
    for (const id of made) demand(answered.includes(id), unanswered(id));
    for (const id of answered) demand(made.includes(id), unasked(id));
  });
}

/** Splits a text in two, as a stream might deliver it. */
export const inHalves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
