// Muster for the current folder, for as long as one command runs.
import { createMuster, type Muster } from '../app';
import { commandSurroundings } from '../app/surroundings';
import type { Team } from '../engine/team';
import { oneLine } from '../presentation/plain';
import { Refusal } from '../team/model/refusal';
import { UsageError } from './exit-codes';
import { logTo, type Output } from './output';
import { CommandSettings } from './settings';

/** The options of all commands. Each command receives only those that `program.ts` declares for it. */
export interface Options {
  settings?: string;
  team?: string;
  model?: string;
  check?: string;
  setup?: string;
  allowHost?: string[];
  review?: string;
  reviewModel?: string;
  apply?: boolean;
  branch?: string;
  detach?: boolean;
  file?: string;
  image?: string[];
  lead?: string;
  template?: string;
  attempts?: string;
  attempt?: string;
  catchUp?: boolean;
  useMySettings?: boolean;
  follow?: boolean;
  nameOnly?: boolean;
  confirm?: string;
  yes?: boolean;
}

export interface Session {
  muster: Muster;
  settings: CommandSettings;
  options: Options;
  output: Output;
}

export async function inSession<T>(
  options: Options,
  output: Output,
  act: (session: Session) => Promise<T>,
): Promise<T> {
  const folder = process.cwd();
  const settings = await CommandSettings.read(folder, options.settings, output);
  const muster = createMuster({
    ...commandSurroundings(folder, process.env),
    settings,
    runtime: { dist: __dirname, node: process.execPath },
    log: logTo(output),
  });
  try {
    muster.shared?.memory.check();
    return await act({ muster, settings, options, output });
  } finally {
    await muster.close();
  }
}

/** Returns the teams newest first, including archived ones. */
export async function allTeams({ muster }: Session): Promise<Team[]> {
  const teams = await muster.open();
  await teams.load({ archived: true });
  return teams.all();
}

/** The team that `--team` names, or else the newest. With `isLive`, the newest that is not shut down comes first. */
export async function chosenTeam(session: Session, { isLive = false } = {}): Promise<Team> {
  const { team: wanted } = session.options;
  const teams = await allTeams(session);
  const [newest] = teams;
  if (!newest) throw new Refusal('NO_TEAM', `${process.cwd()} has no team yet. Start one with "muster run <goal>".`);
  if (wanted === undefined) return (isLive ? teams.find(({ state }) => !state.archived) : undefined) ?? newest;
  const [match, ...others] = teams.filter(({ id, state }) => state.name === wanted || (wanted && id.endsWith(wanted)));
  if (match && others.length === 0) return match;
  const problem = match ? 'Several teams match' : 'No team of this folder matches';
  throw new UsageError(`${problem} "${oneLine(wanted)}". "muster list" shows their ids.`);
}

export const shellWord = (word: string): string =>
  /^[\w./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** A command line that acts on `team`, with the options that it needs for that. */
export function commandFor({ muster, options }: Session, team: Team, command: string): string {
  const isNewest = muster.teams?.all()[0]?.id === team.id;
  const settings = options.settings !== undefined && command === 'resume' && shellWord(options.settings);
  return ['muster', command, !isNewest && `--team ${team.id}`, settings && `--settings ${settings}`]
    .filter(Boolean)
    .join(' ');
}
