// Builds the view model of a team's page. Only the data for the visible tab is computed.
import type { Team } from '../../engine/team';
import type { Task } from '../../team/model/state';
import type { TeamPageParts, TeamPageRow } from '../../view-messages/team-page';
import type { Want } from '../../view-messages/team-page-requests';
import { isAnyoneBusy, nowFor, personOf } from '../members';
import { costNotice } from '../notices';
import { visible } from '../plain';
import { boardOf } from '../summaries';
import { boardMembers, cardOf } from './board';
import { ChangedFilesReader } from './changed-files';
import { Conversation } from './conversation';
import { queueOf } from './inbox';
import type { ViewModel } from './mirror';
import { resultOf } from './result';
import { changeReader, detailOf } from './task-detail';
import { listedTeam, pageTeam } from './team-standing';
import { timelineOf } from './timeline';

export { actionsFor } from './task-detail';

const NO_TEAM = {
  team: null,
  members: [],
  questions: [],
  notes: [],
  conversation: null,
  result: null,
  timeline: null,
  detail: null,
};

export type TeamPageModel = (
  teams: Team[],
  selected: Team | undefined,
  want: Want | undefined,
) => ViewModel<TeamPageParts, TeamPageRow> & { isRunning?: boolean };

/** `onAnswer` is called when git has said something that the page is waiting for. */
export function teamPageModel(
  onAnswer: () => void,
  onlyCoordinates: (tool: string) => boolean,
  folders: () => string[] = () => [],
): TeamPageModel {
  const changeOf = changeReader(onAnswer);
  const changedFiles = new ChangedFilesReader(onAnswer);
  let conversation: Conversation | undefined;

  return (all, team, wanted) => {
    const teams = all.map(listedTeam);
    if (!team) return { parts: { ...NO_TEAM, teams }, rows: [] };
    const { state } = team;
    const { view, period, stretch, leftOut, task: id = '' }: Partial<Want> = wanted?.team === team.id ? wanted : {};
    if (conversation?.state !== state) conversation = new Conversation(state, onlyCoordinates);
    const said =
      view === 'conversation' ? conversation.latest(team, stretch, () => costNotice(team, folders())) : undefined;
    const task = [state.tasks.get(id)].find((one) => one?.status !== 'deleted');
    const tasks: Task[] = view === 'columns' || view === 'graph' ? boardOf(state) : task ? [task] : [];
    const result = view === 'result' ? resultOf(team, changedFiles, leftOut) : null;
    return {
      parts: {
        teams,
        team: pageTeam(team),
        members: boardMembers(team),
        questions: queueOf(team),
        notes: state.notes.map(({ author, text }) => ({ author: personOf(state, author), text: visible(text) })),
        conversation: said?.list ?? null,
        result,
        timeline: view === 'timeline' ? timelineOf(state, nowFor(team), period) : null,
        detail: task ? detailOf(team, task, changeOf(team, task)) : null,
      },
      rows: [...tasks.map((one): [string, TeamPageRow] => [one.id, cardOf(state, one)]), ...(said?.rows ?? [])],
      // No event marks the end of a check of chosen files, so the page keeps refreshing during one.
      isRunning: isAnyoneBusy(team) || result?.selection?.isChecking,
    };
  };
}
