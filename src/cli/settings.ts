// The command's settings: its options, then the repository's file as far as the user agrees, then the user's own file.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { SETTINGS, USERS_ONLY, type SettingsSource } from '../app/settings';
import type { WrittenValues } from '../app/agreed-settings';
import { endpoint, endpointName, type Endpoint } from '../models/endpoints/endpoint';
import { UsageError } from './exit-codes';
import type { Output } from './output';
import { readRepositorySettings, readUserSettings, unknownNames, valueIn, type SettingsFile } from './settings-files';

const SHAPES: Record<string, z.ZodType> = {
  ...SETTINGS.shape,
  endpoints: z.record(endpointName, endpoint).nullable().optional(),
};
const NAMES = Object.keys(SHAPES).map((key) => `muster.${key}`);

/** By key, without `muster.`. */
export interface Overrides {
  defaultModel?: string;
  check?: string;
  setup?: string;
  endpoints?: Record<string, Endpoint>;
}

/** The editor ignores a value that is not valid. Here nobody may be watching, so it is an error. */
function checkFile({ path, content }: SettingsFile, output: Output, ignored: string[] = []): void {
  for (const name of unknownNames(content, NAMES)) {
    const meant = NAMES.find((known) =>
      [known, known.slice(7)].some((one) => one.toLowerCase() === name.trim().toLowerCase()),
    );
    output.warn(`${path}: "${name}" is not a setting of Muster's${meant ? `. Write "${meant}"` : ''}.`);
  }
  for (const [key, shape] of Object.entries(SHAPES)) {
    const value = valueIn(content, `muster.${key}`);
    if (value !== undefined && ignored.includes(key)) {
      output.warn(`${path}: a repository cannot set muster.${key}, so that is ignored.`);
      continue;
    }
    const [issue] = shape.safeParse(value).error?.issues ?? [];
    if (issue)
      throw new UsageError(`${path}: ${['muster', key, ...issue.path].join('.')} is not valid. ${issue.message}.`);
  }
}

export class CommandSettings implements SettingsSource {
  /** A team that is taken over, say to apply its change, never starts working by itself. */
  private overrides: Record<string, unknown> = { resume: 'ask' };
  private listener?: () => void;

  private constructor(
    readonly user: SettingsFile,
    readonly repository: SettingsFile,
  ) {}

  static async read(folder: string, named: string | undefined, output: Output): Promise<CommandSettings> {
    const [user, repository] = await Promise.all([readUserSettings(named), readRepositorySettings(folder)]);
    checkFile(user, output);
    // A user who names the repository's file has made all of it their own.
    if (!isDeepStrictEqual(user.content, repository.content)) checkFile(repository, output, USERS_ONLY);
    return new CommandSettings(user, repository);
  }

  get(key: string): WrittenValues {
    if (this.overrides[key] !== undefined) return { user: this.overrides[key] };
    const name = `muster.${key}`;
    return { user: valueIn(this.user.content, name), repository: valueIn(this.repository.content, name) };
  }

  override(values: Overrides): void {
    this.overrides = { ...this.overrides, ...values };
    this.listener?.();
  }

  onChange(listener: () => void): { dispose: () => void } {
    this.listener = listener;
    return { dispose: () => (this.listener = undefined) };
  }
}
