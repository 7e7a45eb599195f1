// Builds the choices that the start form offers in this folder, and interprets the options that the form sends back.
import type { AttemptWish } from '../engine/attempts';
import { NO_COMMANDS, suggestCommands } from '../engine/integration/checks/project-commands';
import { problemOf } from '../engine/sandboxing/mode';
import { ExpectedError } from '../expected-error';
import { isInRepository, openRepository } from '../git/repository';
import { THINKING_LEVELS } from '../models/endpoints/endpoint';
import { matchModels } from '../models/resolve';
import { leaderId, offerOf, parseLeaderId } from '../presentation/view-models/start';
import { loadCatalog, shippedTemplates } from '../roles/catalog';
import type { Allowance } from '../team/budget';
import type { ProjectCommands } from '../team/merging/events';
import { namesNothing } from '../team/merging/trial';
import { IN_USERS_FOLDER } from '../team/members/sandboxing';
import { MODEL_HOST } from '../team/model/names';
import { MEASURES, type Measure } from '../team/model/spend';
import type { Offer, Options } from '../view-messages/start';
import type { Muster } from './muster';
import type { StartWish } from './user-actions/start';

/** If git cannot read the repository, nothing is suggested. The team reports the cause when it needs the repository. */
const suggestionsFor = (root: string): Promise<ProjectCommands> =>
  openRepository(root)
    .then(suggestCommands)
    .catch(() => NO_COMMANDS);

/** `lastModel` is the model that the user chose last time. `muster.defaultModel` takes precedence over it. */
export async function startOffer(muster: Muster, lastModel?: string): Promise<Offer> {
  const { workspace, hosts, sandboxes } = muster.env;
  const settings = muster.settings();
  // With no folder, or one that is not trusted, only a model can be added.
  const isOpen = await muster.open().then(Boolean, () => false);
  const hasWorktrees = isOpen && settings.isolation !== 'shared' && isInRepository(workspace.root);
  const catalog = isOpen ? await loadCatalog(workspace) : undefined;
  const [models, commands, whyNoSandbox] = await Promise.all([
    muster.env.models.list(),
    settings.projectCommands ?? (hasWorktrees ? suggestionsFor(workspace.root) : NO_COMMANDS),
    hasWorktrees ? sandboxes.availability().then(problemOf) : IN_USERS_FOLDER,
  ]);
  const [usual] = settings.defaultModel ? matchModels(settings.defaultModel, models, settings.providerPriority) : [];
  const model = (usual ?? models.find(({ ref }) => ref === lastModel))?.ref;
  return offerOf({
    settings,
    models,
    agents: hosts.installed().flatMap(([host, { title }]) => (host === MODEL_HOST ? [] : [{ host, title }])),
    usualLeader: model && leaderId({ model }),
    templates: catalog ? [...catalog.templates, ...(await shippedTemplates(catalog))] : [],
    hasWorktrees,
    commands,
    whyNoSandbox,
  });
}

/** Parses a count as people write it: `128000`, `128,000` or `128k`. */
export function countIn(typed: string): number | undefined {
  const [, digits, unit = ''] = /^(\d+|\d{1,3}(?:[,. _]\d{3})+)\s*([km]?)$/i.exec(typed.trim()) ?? [];
  return (
    (digits && Number(digits.replace(/\D/g, '')) * 1000 ** ['', 'k', 'm'].indexOf(unit.toLowerCase())) || undefined
  );
}

function limitIn(measure: Measure, typed: string): number {
  const limit = measure === 'cost' ? Number(/^\$?\s*(\d*\.?\d+)$/.exec(typed)?.[1]) : countIn(typed);
  if (limit && Number.isFinite(limit)) return limit;
  const wanted = measure === 'cost' ? 'an amount of dollars, such as 2.50' : 'a whole number, such as 500 or 2m';
  throw new ExpectedError(`The budget for ${measure} must be ${wanted}, and above 0.`);
}

/** A limit that is empty or unchanged is left out, so that it keeps following the setting. */
function budgetIn(options: Options, usual: Options): Allowance | undefined {
  const changed = MEASURES.filter((measure) => !['', usual[measure]].includes(options[measure].trim()));
  const limits = changed.map((measure) => [measure, limitIn(measure, options[measure].trim())] as const);
  return limits.length > 0 ? Object.fromEntries(limits) : undefined;
}

const commandsIn = ({ setup, check, copyFiles }: Options): ProjectCommands => ({
  setup: setup.trim(),
  check: check.trim(),
  // A comma between braces belongs to a glob.
  copyFiles: copyFiles.split(/,(?![^{]*\})/).flatMap((path) => path.trim() || []),
});

export function wishFrom(options: Options, { usual, fixed }: Offer): Omit<StartWish, 'text'> {
  const { host, model } = parseLeaderId(options.leader);
  const thinking = THINKING_LEVELS.find((level) => level === options.thinking);
  const attemptOn = (id = ''): AttemptWish => (id ? parseLeaderId(id) : {});
  const others = Array.from({ length: options.attempts - 1 }, (_, index) => attemptOn(options.otherLeaders[index]));
  const commands = commandsIn(options);
  return {
    host,
    chosenModel: model,
    agent: host === undefined ? undefined : { model: options.agentModel.trim() || undefined, thinking },
    template: options.template || undefined,
    attempts: others.length > 0 ? [{}, ...others] : undefined,
    budget: budgetIn(options, usual),
    // If the project has no commands yet, no answer is stored, so that Muster can still suggest some later.
    commands: namesNothing(commands) && namesNothing(commandsIn(usual)) ? undefined : commands,
    inSandbox: fixed.inSandbox === undefined ? options.inSandbox : undefined,
  };
}
