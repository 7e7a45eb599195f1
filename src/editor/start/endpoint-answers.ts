// Parses what the user typed about a model server. For invalid input, each function throws an error that says what is
// wrong.
import { ExpectedError } from '../../expected-error';
import { baseUrlOf, endpointName, type Endpoint } from '../../models/endpoints/endpoint';
import { exampleAddress, providerNamed } from '../../view-messages/providers';
import type { EndpointAnswers } from '../../view-messages/start';

export type Server = Pick<Endpoint, 'api' | 'url'> & { name: string };

export interface Key {
  key?: string;
  keyVariable?: string;
}

function freeName(usual: string, known: object): string {
  let name = usual;
  for (let number = 2; Object.hasOwn(known, name); number++) name = `${usual}-${number}`;
  return name;
}

/** An address that is `known` keeps its name, so adding it again changes that endpoint. */
export function serverIn(answers: EndpointAnswers, known: Record<string, { url?: string }>): Server {
  const provider = providerNamed(answers.provider);
  const url = baseUrlOf(answers.url);
  if (!url) throw new ExpectedError(`Give an address such as ${exampleAddress(provider)}, with no key in it.`);
  const typed = provider.name ? '' : answers.name.trim();
  const former = Object.keys(known).find((other) => baseUrlOf(known[other]?.url ?? '') === url);
  if (!former && Object.hasOwn(known, typed)) throw new ExpectedError(`${typed} is the name of another endpoint.`);
  const name = former ?? (typed || freeName(provider.name || 'server', known));
  const problem = endpointName.safeParse(name).error?.issues[0]?.message;
  if (problem) throw new ExpectedError(`The name ${problem}.`);
  return { name, api: provider.api, url };
}

/** Strips the quotes or the "Bearer" that people paste along with a key. An empty answer keeps the `present` key. */
export function keyIn(typed: string, present: Key): Key {
  if (!typed.trim()) return present;
  const bare = typed
    .trim()
    .replace(/^["']|["']$/g, '')
    .replace(/^Bearer\s+/i, '');
  const [, keyVariable] = /^\$\{?(\w+)\}?$/.exec(bare) ?? [];
  const key = (keyVariable ? process.env[keyVariable]?.trim() : bare) || undefined;
  if (keyVariable && !key) throw new ExpectedError(`The editor was started without ${keyVariable}.`);
  if (/[^!-~]/.test(key ?? ''))
    throw new ExpectedError('A key cannot contain spaces or special characters. Copy it again.');
  return { key, keyVariable };
}
