// The options of `run` and `resume`. Those that override settings are saved with the team, so the next `resume` uses
// them too.
import * as z from 'zod';
import { keyFromVariable } from '../app/surroundings';
import { roleQuestionFor, type ChosenRoles } from '../app/template-roles';
import { checkBranchName } from '../app/user-actions/result';
import { resolveModel } from '../engine/profiles/model-choice';
import type { Team } from '../engine/team';
import { visible } from '../presentation/plain';
import { MODEL_HOST } from '../team/model/names';
import { messageOf, Refusal } from '../team/model/refusal';
import type { Member, TeamState } from '../team/model/state';
import { UsageError } from './exit-codes';
import { choose, Dismissed, hasTerminal } from './prompts';
import { withProviders } from './providers';
import type { Session } from './session';

const goalOptions = z
  .object({
    defaultModel: z.string(),
    setup: z.string(),
    check: z.string(),
    hosts: z.array(z.string()),
    review: z.string(),
    reviewModel: z.string(),
  })
  .partial();
type GoalOptions = z.infer<typeof goalOptions>;

const keyFor = ({ id }: Team): string => `muster.commandOptions.${id}`;

function optionsFor({ muster, options }: Session, team: Team | undefined): GoalOptions {
  const kept = (team && goalOptions.safeParse(muster.memory.get(keyFor(team))).data) ?? {};
  const { model = kept.defaultModel, setup = kept.setup, check = kept.check } = options;
  const hosts = options.allowHost ? [...new Set([...(kept.hosts ?? []), ...options.allowHost])] : kept.hosts;
  const { review = kept.review, reviewModel = kept.reviewModel } = options;
  return { defaultModel: model, setup, check, hosts, review, reviewModel };
}

export const modelSessionsOf = ({ members }: TeamState): Member[] =>
  [...members.values()].filter(({ profile }) => profile.host === MODEL_HOST);

/** Overrides the settings with the options, and adds an endpoint for each provider whose models will be used. */
export async function useGoalOptions(session: Session, team?: Team, moreModels: string[] = []): Promise<void> {
  const { muster, settings } = session;
  const [invalid] = muster.settings().invalidLimits ?? [];
  if (invalid && session.options.detach)
    throw new UsageError(
      `The team cannot work in the background while a setting is not valid. ${invalid.text} Fix that first.`,
    );
  settings.override(optionsFor(session, team));
  const { user, repository } = settings.get('defaultModel');
  const inTeam = team
    ? modelSessionsOf(team.state).flatMap(({ profile, fallback }) => [profile.model, fallback?.own])
    : [];
  const { reviewModel, fallbackModels } = muster.settings();
  const named = [user, repository, reviewModel, ...inTeam, ...fallbackModels, ...moreModels];
  const models = named.filter((model) => typeof model === 'string').map((ref) => ref.trim());
  settings.override({ endpoints: await withProviders(muster.settings().endpoints, models, process.env) });
}

export async function keepGoalOptions(session: Session, team: Team): Promise<void> {
  const options = optionsFor(session, team);
  if (Object.values<unknown>(options).some((value) => value !== undefined))
    await session.muster.memory.update(keyFor(team), options);
}

/** Refuses a model that is not there or has no key, before a team would pause for it. */
export async function checkModel({ muster }: Session, written: string): Promise<void> {
  const [{ ref, provider }] = await resolveModel(muster.env, written);
  const endpoint = muster.settings().endpoints[provider];
  if (endpoint?.keyVariable && !keyFromVariable(endpoint))
    throw new UsageError(`The model ${ref} needs a key. Put it in ${endpoint.keyVariable}.`);
}

/** Rejects a branch name that git would refuse, before the team has spent anything. */
export async function checkBranch({ muster, options: { branch } }: Session): Promise<void> {
  if (branch === undefined) return;
  await checkBranchName(muster, branch).catch((error: unknown) => {
    throw new UsageError(`--branch cannot be used. ${messageOf(error)}`);
  });
}

/** Asks the user before starting a template that has a misspelt role. Without a terminal, `--yes` is required. */
export async function chooseRoles({ muster, options, output }: Session): Promise<ChosenRoles | undefined> {
  if (options.template === undefined) return undefined;
  const asked = await roleQuestionFor(muster.env.workspace, options.template).catch((error: unknown) => {
    throw error instanceof Refusal && error.code === 'NOT_FOUND' ? new UsageError(error.message) : error;
  });
  if (!asked) return undefined;
  const { question, detail, nearest, asWritten } = asked;
  if (options.yes) {
    output.warn(detail);
    return asWritten.value;
  }
  if (!hasTerminal())
    throw new Dismissed(`${detail} No team was started. Fix the template, or add --yes to start it as it is.`);
  process.stderr.write(`${visible(detail)}\n`);
  const chosen = await choose(question, [nearest, asWritten, { label: 'Cancel', value: undefined }]);
  if (!chosen) throw new Dismissed('No team was started.');
  return chosen;
}
