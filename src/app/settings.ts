// The schema and default of every setting, and their conversion to the engine's settings. Keys omit the `muster.`
// prefix.
import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import * as z from 'zod';
import type { Disposable } from '../engine/emitter';
import { NO_COMMANDS } from '../engine/integration/checks/project-commands';
import type { Settings } from '../engine/ports/settings';
import type { AgentSetting } from '../hosts/built-in-agents';
import { Where, type PlacementSetting } from '../hosts/panes/placement';
import { endpoint, endpointName, type Endpoint } from '../models/endpoints/endpoint';
import { isPrefix } from '../permissions/allow-list';
import { PERMISSIONS } from '../permissions/judge';
import { READING_COMMANDS } from '../permissions/reading-commands';
import { problemSentence } from '../presentation/settings-problems';
import type { ProjectCommands } from '../team/merging/events';
import { MAX_TEAMMATES } from '../team/model/limits';
import { nameKey } from '../team/model/names';
import { reviewMode } from '../team/review/events';
import { agreedValue, isRecord, type WrittenValues } from './agreed-settings';
import { answeredCommands, consentsIn, storedConsents, type Memory } from './memory';
import { sandboxSetting, sandboxSettings } from './sandbox-settings';
import { badEntryProblem, unknownNameProblems, type SettingProblem } from './settings-problems';
import { validPart } from './valid-part';

export interface SettingsSource {
  /** `key` is without `muster.`, such as `budget.requests`. */
  get(key: string): WrittenValues;
  /** The whole contents of each settings file, by full name. It is used to find misspelt names. */
  contents?(): Partial<Record<keyof WrittenValues, Record<string, unknown>>>;
  onChange?(listener: () => void): Disposable;
}

export interface MusterSettings extends Settings {
  /** True if a setting gives the permissions. The user's answer about the sandbox is then ignored. */
  isPermissionsSet: boolean;
  /** The parts of `projectCommands` that come from a setting. The user's remembered answer is ignored for those. */
  setCommands: (keyof ProjectCommands)[];
  terminal: PlacementSetting;
  agents: Record<string, AgentSetting>;
  endpoints: Record<string, Endpoint>;
  problems: (SettingProblem & { isInRepository: boolean })[];
}

const texts = z.array(z.string());
const command = z.string().trim();
const atLeastOne = z.int().min(1);
/** A timer cannot be set for much more than 24 days. */
const seconds = z.number().positive().max(86_400);
const dollars = z.number().nonnegative();
const price = z
  .strictObject({ input: dollars, output: dollars, cacheRead: dollars, cacheWrite: dollars, request: dollars })
  .partial();
const prefix = z
  .string()
  .refine(isPrefix, 'must be the first words of one command, with no wildcard and with special characters in quotes');
const agent = z.strictObject({ command: z.string(), args: texts, env: z.record(z.string(), z.string()) }).partial();
const hooks = z
  .strictObject({
    taskCreated: command,
    taskCompleted: command,
    memberIdle: command,
    teamFinished: command,
    needsUser: command,
  })
  .partial();
const folder = z
  .string()
  .trim()
  .transform((path) => path.replace(/^~(?=$|[\\/])/, homedir()))
  .refine((path) => !path || isAbsolute(path), 'must be a full path');

/** A test checks that the keys, defaults and scopes in package.json match this schema. */
export const SETTINGS = z.object({
  defaultModel: z.string().trim().default(''),
  fallbackModels: z.array(z.string().trim().min(1)).default([]),
  providerPriority: texts.default([]),
  endpoints: z.record(endpointName, endpoint).nullable().default({}),
  permissions: z.enum(PERMISSIONS).default('edit'),
  sandbox: sandboxSetting.default({}),
  allowedCommands: z.array(prefix).default(READING_COMMANDS),
  memberTools: texts.default([]),
  planApprover: z.enum(['user', 'lead']).default('user'),
  'budget.requests': atLeastOne.default(500),
  'budget.tokens': atLeastOne.nullable().default(null),
  'budget.cost': z.number().positive().nullable().default(null),
  prices: z.record(z.string(), price).default({}),
  maxExchanges: atLeastOne.default(5),
  stallTimeout: seconds.default(300),
  resume: z.enum(['ask', 'always']).default('ask'),
  maxRunning: atLeastOne.default(4),
  maxTeammates: atLeastOne.max(MAX_TEAMMATES).default(16),
  'tools.disabled': texts.default([]),
  'tools.listSynonyms': z.boolean().default(false),
  terminal: z.union([Where, z.literal('external')]).default('panel'),
  agents: z.record(z.string(), agent).default({}),
  isolation: z.enum(['auto', 'worktree', 'shared']).default('auto'),
  setup: command.default(''),
  check: command.default(''),
  finalCheck: command.default(''),
  review: reviewMode.default('goal'),
  reviewModel: z.string().trim().default(''),
  checkTimeout: seconds.default(600),
  copyFiles: z.array(z.string().trim().min(1)).default([]),
  worktreeFolder: folder.default(''),
  hooks: hooks.default({}),
  hookTimeout: seconds.default(60),
});

/** A repository cannot set these, even with the user's agreement. */
export const USERS_ONLY = ['endpoints', 'agents', 'worktreeFolder'];

export interface SettingsContext {
  settings: SettingsSource;
  memory: Memory;
  worktreeFolder: string;
}

/** A price that lacks its input or its output rate would count too little, so it is dropped as a whole. */
const isWholePrice = (left: unknown): boolean =>
  isRecord(left) && ('input' in left ? 'output' in left : 'request' in left && !('output' in left));

/**
 * Returns one file's value for each setting with the invalid entries removed, and a problem for each of those entries.
 */
export function validSettings(
  valueOf: (key: string) => unknown,
  content: Record<string, unknown> = {},
): { values: Record<string, unknown>; problems: SettingProblem[] } {
  const values: Record<string, unknown> = {};
  const problems = unknownNameProblems(content, Object.keys(SETTINGS.shape));
  for (const [key, shape] of Object.entries<z.ZodType>(SETTINGS.shape)) {
    const { value, badEntries } = validPart(shape, valueOf(key), key === 'prices' ? isWholePrice : undefined);
    values[key] = value;
    problems.push(...badEntries.map((entry) => badEntryProblem(key, entry)));
  }
  return { values, problems };
}

/** The values that apply, without those that are not set. */
function writtenSettings({ settings, memory }: SettingsContext) {
  const contents = settings.contents?.();
  const users = validSettings((key) => settings.get(key).user, contents?.user);
  const theirs = validSettings(
    (key) => (USERS_ONLY.includes(key) ? undefined : settings.get(key).repository),
    contents?.repository,
  );
  const { settings: answers, usesSandbox } = consentsIn(memory);
  const isUsersOwn = users.values.permissions !== undefined;
  if (usesSandbox) users.values.permissions ??= 'sandbox';
  const written: Record<string, unknown> = {};
  const unanswered: Settings['unanswered'] = [];
  for (const [key, shape] of Object.entries<z.ZodType>(SETTINGS.shape)) {
    const [user, repository] = [users.values[key], theirs.values[key]];
    const { value, needsAnswer } = agreedValue(key, { user, repository }, shape.parse(undefined), answers[key]);
    if (needsAnswer) unanswered.push({ key, value: repository });
    if (value !== undefined) written[key] = value;
  }
  // The user may have given the repository's settings file as their own, and each problem should be listed only once.
  const onlyTheirs = theirs.problems.filter(({ text }) => !users.problems.some((own) => own.text === text));
  const problems = [
    ...users.problems.map((problem) => ({ ...problem, isInRepository: false })),
    ...onlyTheirs.map((problem) => ({ ...problem, isInRepository: true })),
  ];
  const isPermissionsSet = isUsersOwn || written.permissions !== users.values.permissions;
  return { written, unanswered, problems, isPermissionsSet };
}

export function readSettings(context: SettingsContext): MusterSettings {
  const { written, unanswered, problems, isPermissionsSet } = writtenSettings(context);
  const values = SETTINGS.parse(written);
  const invalidLimits = problems.flatMap((problem) =>
    problem.pauses === undefined ? [] : [{ key: problem.pauses, text: problemSentence(problem) }],
  );
  const consents = consentsIn(context.memory);
  const answer = answeredCommands.get(context.memory);
  const hasCommands =
    answer !== undefined || ['setup', 'check', 'finalCheck', 'copyFiles'].some((key) => key in written);
  return {
    defaultModel: values.defaultModel || undefined,
    fallbackModels: values.fallbackModels,
    providerPriority: values.providerPriority,
    endpoints: values.endpoints ?? {},
    // An invalid value pauses the team, but an agent in mid-turn keeps working for a moment, so the strictest value
    // applies.
    permissions: invalidLimits.some(({ key }) => key === 'permissions') ? 'ask' : values.permissions,
    allowedCommands: [...values.allowedCommands, ...consents.commands],
    allowedPaths: consents.paths,
    allowedTools: consents.tools,
    ...sandboxSettings(values.sandbox, consents.allowances),
    isPermissionsSet,
    offersSandbox: !isPermissionsSet && consents.usesSandbox === undefined,
    outsideSandbox: consents.outsideSandbox,
    memberTools: values.memberTools,
    planApprover: values.planApprover,
    unanswered,
    problems,
    invalidLimits,
    budget: {
      requests: values['budget.requests'],
      tokens: values['budget.tokens'] ?? undefined,
      cost: values['budget.cost'] ?? undefined,
    },
    prices: values.prices,
    maxExchanges: values.maxExchanges,
    stallTimeoutMs: values.stallTimeout * 1000,
    resume: values.resume,
    maxRunning: values.maxRunning,
    maxTeammates: values.maxTeammates,
    disabledTools: values['tools.disabled'],
    listSynonyms: values['tools.listSynonyms'],
    terminal: values.terminal,
    agents: Object.fromEntries(Object.entries(values.agents).map(([name, setting]) => [nameKey(name), setting])),
    isolation: values.isolation,
    projectCommands: hasCommands
      ? {
          ...NO_COMMANDS,
          ...answer,
          ...('setup' in written && { setup: values.setup }),
          ...('check' in written && { check: values.check }),
          ...('copyFiles' in written && { copyFiles: values.copyFiles }),
        }
      : undefined,
    setCommands: (['setup', 'check', 'copyFiles'] as const).filter((key) => key in written),
    finalCheck: values.finalCheck,
    review: values.review,
    reviewModel: values.reviewModel || undefined,
    checkTimeoutMs: values.checkTimeout * 1000,
    worktreeFolder: values.worktreeFolder || context.worktreeFolder,
    hooks: values.hooks,
    hookTimeoutMs: values.hookTimeout * 1000,
  };
}

/** Caches the result of `read` until `forget` is called or a remembered answer changes. */
export function cacheSettings(
  memory: Memory,
  read: () => MusterSettings,
): { current: () => MusterSettings; forget: () => void } {
  let cached: { settings: MusterSettings; consents: unknown; commands: unknown } | undefined;
  return {
    current() {
      const [consents, commands] = [memory.get(storedConsents.key), memory.get(answeredCommands.key)];
      if (!cached || cached.consents !== consents || cached.commands !== commands)
        cached = { settings: read(), consents, commands };
      return cached.settings;
    },
    forget: () => (cached = undefined),
  };
}
