// The `muster.sandbox` setting, and how it combines with the user's remembered answers.
import { isAbsolute } from 'node:path';
import * as z from 'zod';
import type { Settings } from '../engine/ports/settings';
import type { Allowances } from '../sandbox/port';
import { isHostPattern } from '../workspace/hosts';
import type { Allowance } from './memory';

const paths = z.array(
  z.string().refine((path) => isAbsolute(path) || path.startsWith('~/'), 'must be a full path, or begin with ~/'),
);
const hosts = z.array(
  z.string().refine(isHostPattern, 'must be a host such as example.com, *.example.com or localhost:5432'),
);
const variables = z.array(z.string().regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable'));

export const sandboxSetting = z.strictObject({ write: paths, read: paths, hosts, variables }).partial();

function allowancesOf(written: z.infer<typeof sandboxSetting>, answers: Allowance[]): Allowances {
  const all = (kind: keyof Allowances): string[] => [
    ...(written[kind] ?? []),
    ...answers.filter((answer) => answer.kind === kind).map(({ target }) => target),
  ];
  return { write: all('write'), read: all('read'), hosts: all('hosts'), variables: all('variables') };
}

export function sandboxSettings(
  written: z.infer<typeof sandboxSetting>,
  answers: Allowance[],
): Pick<Settings, 'sandbox' | 'setupSandbox' | 'allowedHosts'> {
  const sandbox = allowancesOf(
    written,
    answers.filter(({ isForSetup }) => !isForSetup),
  );
  return { sandbox, setupSandbox: allowancesOf(written, answers), allowedHosts: sandbox.hosts };
}
