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

/** Empty if nothing uses the endpoint. */
export const endpointUsesText = ({ teams, settings }: EndpointUses): string =>
  paragraphs(
    ...teams.map(({ name, members }) => `The team ${name} uses it, for ${members.join(', ')}.`),
    teams.length > 0 && 'Their next request pauses the team, until you change their model or add the endpoint again.',
    ...settings.map((setting) => `${setting} names one of its models.`),
  );
