// The command's settings: its options, then the repository's file as far as the user agrees, then the user's own file.
import { isDeepStrictEqual } from 'node:util';
import { USERS_ONLY, validSettings, type SettingsSource } from '../app/settings';
import { merged, type WrittenValues } from '../app/agreed-settings';
import type { Endpoint } from '../models/endpoints/endpoint';
import type { Output } from './output';
import { readRepositorySettings, readUserSettings, valueIn, type SettingsFile } from './settings-files';

/** Values that override settings, keyed by the setting's name without `muster.`. */
export interface Overrides {
  defaultModel?: string;
  check?: string;
  setup?: string;
  /** These are added to the hosts of the user's `sandbox`. */
  hosts?: string[];
  review?: string;
  reviewModel?: string;
  endpoints?: Record<string, Endpoint>;
}

/** The defaults that differ from the editor's. The command often runs with nobody there to give approvals. */
const DEFAULTS: Record<string, unknown> = { permissions: 'sandbox' };

function warnOfProblems({ path, content }: SettingsFile, output: Output, forbidden: string[] = []): void {
  const written = (key: string): unknown => valueIn(content, `muster.${key}`);
  const { problems } = validSettings((key) => (forbidden.includes(key) ? undefined : written(key)), content);
  for (const { text } of problems) output.warn(`${path}: ${text}`);
  for (const key of forbidden.filter((one) => written(one) !== undefined))
    output.warn(`${path}: a repository cannot set muster.${key}, so that is ignored.`);
}

type Files = Record<keyof WrittenValues, SettingsFile>;

async function readFiles(folder: string, named: string | undefined, output: Output): Promise<Files> {
  const [user, repository] = await Promise.all([readUserSettings(named), readRepositorySettings(folder)]);
  warnOfProblems(user, output);
  // If the user passes the repository's file as their own settings, every entry in it counts as theirs.
  if (!isDeepStrictEqual(user.content, repository.content)) warnOfProblems(repository, output, USERS_ONLY);
  return { user, repository };
}

export class CommandSettings implements SettingsSource {
  /** Taking a team over, for example to apply its change, must never make it start working by itself. */
  private overrides: Record<string, unknown> = { resume: 'ask' };
  private listener?: () => void;

  private constructor(
    private files: Files,
    private readonly readAgain: () => Promise<Files>,
  ) {}

  static async read(folder: string, named: string | undefined, output: Output): Promise<CommandSettings> {
    const read = (): Promise<Files> => readFiles(folder, named, output);
    return new CommandSettings(await read(), read);
  }

  get user(): SettingsFile {
    return this.files.user;
  }

  get repository(): SettingsFile {
    return this.files.repository;
  }

  /** Rereads the files, which the user may have fixed while the command was running. */
  async reload(): Promise<void> {
    this.files = await this.readAgain();
    this.listener?.();
  }

  contents(): Record<keyof Files, SettingsFile['content']> {
    return { user: this.user.content, repository: this.repository.content };
  }

  get(key: string): WrittenValues {
    if (this.overrides[key] !== undefined) return { user: this.overrides[key] };
    const name = `muster.${key}`;
    const { hosts } = this.overrides;
    const written = valueIn(this.user.content, name);
    const own = written === undefined ? DEFAULTS[key] : written;
    const user = key === 'sandbox' && hosts ? merged(own, { hosts }, { joinsLists: true }) : own;
    return { user, repository: valueIn(this.repository.content, name) };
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
