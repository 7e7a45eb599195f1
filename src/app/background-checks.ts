// Checks whether a team can move to the background, and lists what will change if it does.
import type { Team } from '../engine/team';
import { checkWritable } from '../engine/storage/access';
import { builtInAgents, needsTerminal } from '../hosts/built-in-agents';
import { InEditor } from '../hosts/panes/placement';
import type { ModelInfo } from '../models/port';
import { matchModels } from '../models/resolve';
import { hasWorkLeft } from '../team/goals';
import { MODEL_HOST } from '../team/model/names';
import { messageOf, Refusal } from '../team/model/refusal';
import { isGone, isHosted, leadOf, type Job, type Member, type TeamState } from '../team/model/state';
import type { Muster } from './muster';

/** These members, or the team's own default, are on models that only the editor can call. */
export class EditorModelsInUse extends Refusal {
  static override readonly className = 'EditorModelsInUse';

  constructor(
    readonly members: Member[],
    models: string[],
  ) {
    const who = members.length > 0 ? namesOf(members) : 'New teammates';
    super(
      'MODEL_UNAVAILABLE',
      `${who} cannot run in the background, because only the editor can call ${[...new Set(models)].join(' and ')}. ` +
        'A team in the background needs a model from muster.endpoints.',
    );
  }
}

const namesOf = (members: Member[]): string => members.map(({ name }) => name).join(', ');

/** The members that have not stopped or failed, including subagents. */
const membersOf = ({ members }: TeamState): Member[] => [...members.values()].filter((member) => !isGone(member));

export const backgroundCommands = ({ runningJobs }: TeamState): Job[] =>
  [...runningJobs].filter(({ subagent }) => subagent === undefined);

/** The models that a process without an editor can call. */
export async function portableModels(muster: Muster): Promise<ModelInfo[]> {
  const { endpoints } = muster.settings();
  return (await muster.env.models.list()).filter(({ provider, id }) => endpoints[provider]?.models[id]);
}

/** Whether a model's name, as a user may write it, means one of `models`. */
export const isAmong = (written: string, models: ModelInfo[]): boolean => matchModels(written, models, []).length > 0;

/** Throws a `Refusal` that says what to change. */
export async function checkCanGoToBackground(muster: Muster, team: Team): Promise<void> {
  const { state } = team;
  checkWritable(team);
  if (!isHosted(leadOf(state)))
    throw new Refusal(
      'NOT_ALLOWED',
      `${state.name} cannot run in the background, because it is led from outside Muster.`,
    );
  const [invalid] = muster.settings().invalidLimits ?? [];
  if (invalid) throw new Refusal('NOT_ALLOWED', `${invalid.text} Fix that before the team goes to the background.`);
  if (!hasWorkLeft(state)) throw new Refusal('NOT_ALLOWED', `${state.name} has no work left to do. Give it a goal.`);
  await checkAgents(
    muster,
    membersOf(state).filter(({ profile }) => profile.host !== MODEL_HOST),
  );

  const portable = await portableModels(muster);
  const stranded = membersOf(state).filter(
    ({ profile }) => profile.host === MODEL_HOST && !portable.some(({ ref }) => ref === profile.model),
  );
  const models = stranded.flatMap(({ profile }) => profile.model ?? []);
  const { defaultModel } = state;
  if (defaultModel && leadOf(state).profile.host === MODEL_HOST && !isAmong(defaultModel, portable))
    models.push(defaultModel);
  if (models.length > 0) throw new EditorModelsInUse(stranded, models);
}

async function checkAgents(muster: Muster, agents: Member[]): Promise<void> {
  const drivers = builtInAgents(() => muster.settings().agents, muster.portable.runtime);
  const foreign = agents.filter(({ profile }) => !drivers.has(profile.host));
  if (foreign.length > 0) {
    throw new Refusal(
      'HOST_UNAVAILABLE',
      `${namesOf(foreign)} cannot run in the background, because their host comes from another extension. Stop them first.`,
    );
  }
  const inTerminals = agents.filter(({ profile }) => needsTerminal(profile.host));
  if (inTerminals.length === 0) return;
  await muster.panes.checkOutsideEditor().catch((error: unknown) => {
    const cause = `The terminal of ${namesOf(inTerminals)} has to stay open after the editor closes, which needs a terminal multiplexer such as tmux.`;
    throw new Refusal('HOST_UNAVAILABLE', `${cause} ${messageOf(error)}`);
  });
}

/** Returns one sentence for each thing that will be different in the background. */
export async function changesInBackground(muster: Muster, team: Team): Promise<string[]> {
  const { state } = team;
  const { defaultModel, terminal } = muster.settings();
  const editorTools = muster.env.editorTools.list().map(({ name }) => name);
  const borrowers = membersOf(state).filter(
    ({ name, profile }) =>
      profile.host === MODEL_HOST &&
      muster.toolbox.offeredTo(team, name).some((tool) => editorTools.includes(tool.name)),
  );
  const moved = InEditor.safeParse(terminal).success
    ? membersOf(state).filter(({ profile }) => needsTerminal(profile.host))
    : [];
  const commands = backgroundCommands(state).map(({ description }) => description);
  const losesDefault = defaultModel !== undefined && !isAmong(defaultModel, await portableModels(muster));
  return [
    borrowers.length > 0 &&
      `${namesOf(borrowers)} will not have the editor's tools in the background, such as those of MCP servers.`,
    moved.length > 0 && `${namesOf(moved)} will be restarted in a terminal multiplexer. Their conversations are kept.`,
    commands.length > 0 &&
      `These commands will be stopped, and the members that started them will be told: ${commands.join('; ')}.`,
    losesDefault && `New teammates will use the lead's model, because only the editor can call ${defaultModel}.`,
  ].filter((sentence) => sentence !== false);
}
