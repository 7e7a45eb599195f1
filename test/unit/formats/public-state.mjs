import { attemptViews } from '../../../src/presentation/attempts';
import { pendingUserActions } from '../../../src/team/pending-user-actions';
import { messageView, taskView, teamView } from '../../../src/team/model/views';

/** What a user or a model can learn of a team, as JSON. */
export function publicStateOf(team) {
  const { state } = team;
  const entryOf = ({ kind, text, output, messages, calls }) =>
    [kind, text ?? output, ...(messages ?? calls ?? []).map(({ id }) => id)].join(' ').slice(0, 80).trim();
  return JSON.parse(
    JSON.stringify({
      team: teamView(state),
      goals: state.goals,
      members: [...state.members.values()].map((member) => ({
        ...team.viewOf(member),
        todos: member.todos,
        transcript: member.transcript.map(entryOf),
      })),
      tasks: [...state.tasks.values()].map((task) => taskView(state, task)),
      messages: state.messages.map(messageView),
      jobs: [...state.jobs.values()].map(({ id, status, output }) => ({ id, status, output })),
      needs: pendingUserActions(state).map(({ kind }) => kind),
      used: state.budget.used,
      result: state.result && { base: state.result.base, tip: state.result.tip, files: state.result.files },
      notes: state.notes,
      questions: [...state.questions.values()].flat().map(({ from, content, choices }) => ({ from, content, choices })),
      hostRequests: [...state.hostRequests.values()],
      reviews: state.reviews,
      attempts: attemptViews(state),
      trial: state.trial,
      settings: { ...state.carried, chosenBudget: state.chosenBudget, isSandboxTried: state.isSandboxTried },
      providerNotes: state.providerNotes,
    }),
  );
}
