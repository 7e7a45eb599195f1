// Works out the rule that "Always Allow" stores for a request. The user can edit each prefix first.
import { posix } from 'node:path';
import { isAllowed, isPrefix, suggestPrefixes } from '../permissions/allow-list';
import { isAlwaysAllowed } from '../permissions/judge';
import { Refusal } from '../team/model/refusal';
import type { Approval } from '../team/model/state';
import type { Consents } from './memory';

export type AskPrefix = (question: {
  prompt: string;
  value: string;
  /** Says what is wrong with an answer, if anything is. */
  validateInput: (text: string) => string | undefined;
}) => Promise<string>;

const cannotAlways = (): Refusal =>
  new Refusal(
    'NOT_ALLOWED',
    'Muster cannot make a safe "Always Allow" rule for this request, so it can only be allowed once.',
  );

async function askCommandPrefixes(line: string, allowed: string[], ask: AskPrefix): Promise<string[]> {
  const prefixes: string[] = [];
  while (!isAllowed(line, [...allowed, ...prefixes])) {
    const [value, ...rest] = suggestPrefixes(line, [...allowed, ...prefixes]) ?? [];
    if (value === undefined) throw cannotAlways();
    const fits = (text: string): boolean =>
      isPrefix(text) && (suggestPrefixes(line, [...allowed, ...prefixes, text])?.length ?? Infinity) <= rest.length;
    const prefix = await ask({
      value,
      prompt: 'Commands that begin with these words will run without asking, with your rights and any arguments.',
      validateInput: (text) =>
        fits(text) ? undefined : 'Enter the first words of the command that is waiting for approval.',
    });
    prefixes.push(prefix.trim());
  }
  return prefixes;
}

/** Normalises a typed path, so that `./src/` and `src\` both become `src`. */
const tidyPath = (text: string): string => posix.normalize(text.trim().replaceAll('\\', '/')).replace(/\/$/, '');

async function askPathPrefix(paths: string[], ask: AskPrefix): Promise<string> {
  const covers = (text: string): boolean =>
    text.trim() !== '' && isAlwaysAllowed({ allowedPaths: [tidyPath(text)] }, { paths });
  let value = paths[0] ?? '.';
  if (value.includes('/')) value = posix.dirname(value);
  while (!covers(value) && value !== '.') value = posix.dirname(value);
  const prompt = 'Edits to this file or folder will be made without asking. "." is the whole workspace.';
  const validateInput = (text: string): string | undefined =>
    covers(text) ? undefined : 'Enter the path of the file that is to be edited, or a folder that contains it.';
  return tidyPath(await ask({ value, prompt, validateInput }));
}

/** `allowed` are the prefixes of commands that are allowed already. */
export async function askWhatToAllow(
  requests: Approval[],
  allowed: string[],
  ask: AskPrefix,
): Promise<Omit<Consents, 'settings'>> {
  // Requests that are grouped together have the same scope, except for requests to reach hosts.
  const reaches = requests.flatMap(({ reach }) => reach ?? []);
  const [reach] = reaches;
  if (!reach || reaches.length < requests.length) throw cannotAlways();
  return {
    commands: 'line' in reach ? await askCommandPrefixes(reach.line, allowed, ask) : [],
    paths: 'paths' in reach ? [await askPathPrefix(reach.paths, ask)] : [],
    tools: 'tool' in reach ? [reach.tool] : [],
    allowances: reaches.flatMap((one) => ('host' in one ? [{ kind: 'hosts', target: one.host }] : [])),
  };
}
