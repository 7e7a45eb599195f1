// What the user is told on adding or removing a model endpoint.
import type { ModelError } from '../models/port';
import { paragraphs } from '../team/model/text';

export interface EndpointUses {
  teams: { name: string; members: string[] }[];
  settings: string[];
}

export function endpointFailureText(url: string, { status, message }: ModelError): string {
  const what = status === undefined ? 'cannot be used' : `answered HTTP ${status}`;
  return `Nothing was added. ${url} ${what}: ${message.replace(/([^.?!])$/, '$1.')}`;
}

/**
 * The smallest context, in tokens, that a member can work with. The lead's prompt and tools take about a third of it.
 */
export const SMALLEST_CONTEXT = 16_000;

export const smallContextText = (id: string, tokens: number): string =>
  `${id} has ${tokens.toLocaleString('en')} tokens of context on this server, and a member needs ${SMALLEST_CONTEXT.toLocaleString('en')}. Start Ollama with a larger OLLAMA_CONTEXT_LENGTH, or llama.cpp with a larger --ctx-size, and then add the model again.`;

/** Empty if nothing uses the endpoint. */
export const endpointUsesText = ({ teams, settings }: EndpointUses): string =>
  paragraphs(
    ...teams.map(({ name, members }) => `The team "${name}" uses it, for ${members.join(', ')}.`),
    teams.length > 0 &&
      'A team pauses when it next needs the endpoint, until you change the model or add the endpoint again.',
    ...settings.map((setting) => `${setting} names one of its models.`),
  );
