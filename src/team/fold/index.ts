// State is a fold of events. Events record outcomes, so nothing here reads a setting or reruns a rule.
import type { Attachment, Commit, TeamEvent } from '../model/events';
import { freshBudget } from '../model/spend';
import { known, memberOf, taskOf, type Goal, type TeamState } from '../model/state';
import { changeTask, createTask } from './board';
import { addBriefing, addInterruptedReply, compact } from './context';
import { noteHistory } from './history';
import { closeQuestion, deliverMessages, readMessages, storeMessage } from './mail';
import {
  addMember,
  addNotes,
  changeReportOwed,
  endTurn,
  endWait,
  moveMember,
  rejoinMember,
  startTurn,
  stopMember,
} from './members';
import { applyMergingEvent, requestTrial } from './merging';
import { noteProgress, releaseMember } from './progress';
import { applyProviderEvent, endRetryWaits } from './providers';
import { applyReviewEvent, reviewFactsOf } from './review';
import { noteSpans } from './spans';
import { endRequest, keepEstimate, startRequest } from './spending';
import {
  addReply,
  answerApproval,
  closeHostRequests,
  finishCall,
  finishJob,
  openCall,
  requestApproval,
  seeFile,
  startJob,
} from './work';

export function applyEvent(state: TeamState, event: TeamEvent, { at, by }: Pick<Commit, 'at' | 'by'>): void {
  switch (event.type) {
    case 'team-created':
      state.name = event.name;
      state.origin = event.origin;
      state.isolation = event.isolation ?? 'shared';
      state.createdAt = at;
      break;
    case 'team-named':
      state.name = event.name;
      state.named = true;
      state.description = event.description;
      state.defaultModel = event.defaultModel;
      state.playbook = event.playbook;
      state.edition++;
      break;
    case 'team-paused':
      state.pause = event.pause;
      endRetryWaits(state);
      break;
    case 'team-resumed':
      state.pause = undefined;
      break;
    case 'team-archived':
      state.archived = true;
      state.archivedBy = by;
      state.pause = undefined;
      break;
    case 'goal-started':
      state.goals.push({ text: event.text, attachments: [], ...(event.isReviewable && reviewFactsOf(state)) });
      requestTrial(state);
      state.edition++;
      break;
    case 'goal-attached':
      attach(known(state.goals.at(-1), 'a goal'), event.attachments);
      state.edition++;
      break;
    case 'goal-finished':
      known(state.goals.at(-1), 'a goal').report = event.report;
      state.unreported = { flags: [] };
      break;
    case 'budget-chosen':
      state.chosenBudget = event.limits;
      break;
    case 'budget-reset':
      state.budget = freshBudget();
      state.finalCheck.failures = 0;
      break;
    case 'budget-raised':
      state.budget.raisedBy[event.measure] = event.to;
      break;
    case 'budget-warned':
      state.budget.warnedOf[event.measure] = event.limit;
      break;
    case 'settings-carried':
      state.carried = event.settings;
      break;
    case 'news-noted':
      state.news.tasks.add(taskOf(state, event.task));
      break;
    case 'news-heard':
      state.news = { tasks: new Set(), mail: false };
      break;
    case 'team-planned':
      state.isTeamPlanned = true;
      state.edition++;
      break;
    case 'note-added':
      state.notes.push({ id: `note-${state.notes.length + 1}`, author: event.author, text: event.text });
      break;

    case 'member-added':
      addMember(state, event);
      noteProgress(state, by);
      break;
    case 'member-reseated':
      rejoinMember(state, event);
      break;
    case 'member-moved':
      moveMember(state, event);
      break;
    case 'member-held':
      memberOf(state, event.member).hold = event.reason;
      break;
    case 'member-released':
      releaseMember(state, memberOf(state, event.member));
      break;
    case 'member-leaving':
      memberOf(state, event.member).life = 'leaving';
      break;
    case 'member-stopped':
      stopMember(state, event, by);
      break;
    case 'turn-started':
      startTurn(state, event);
      break;
    case 'turn-ended':
      endTurn(state, event, by);
      keepEstimate(state, event.member, at);
      break;
    case 'duty-changed':
      changeReportOwed(state, event);
      break;
    case 'wait-ended':
      endWait(state, event);
      break;

    case 'message-sent':
      storeMessage(state, event, at);
      break;
    case 'messages-delivered':
      deliverMessages(state, event);
      break;
    case 'messages-read':
      readMessages(state, event.ids);
      break;
    case 'host-noted':
      addNotes(state, event);
      break;
    case 'mail-parked':
      state.summoned.delete(event.member);
      break;
    case 'question-dismissed':
      closeQuestion(state, event.member, event.id);
      break;

    case 'task-created':
      createTask(state, event, by);
      noteProgress(state, by);
      break;
    case 'task-changed':
      changeTask(state, event, by);
      noteProgress(state, by);
      break;

    case 'briefed':
      addBriefing(state, event);
      break;
    case 'compacted':
      compact(state, event);
      break;
    case 'request-started':
      memberOf(state, event.member).retry = undefined;
      startRequest(state, event, at);
      break;
    case 'request-ended':
      endRequest(state, event, at);
      break;
    case 'replied':
      addReply(state, event);
      break;
    case 'reply-interrupted':
      addInterruptedReply(state, event);
      break;
    case 'call-started':
      openCall(state, event.member, event.call).started = true;
      break;
    case 'call-finished':
      finishCall(state, event);
      break;
    case 'file-seen':
      seeFile(state, event);
      break;
    case 'todos-written':
      memberOf(state, event.member).todos = event.todos;
      break;
    case 'approval-requested':
      requestApproval(state, event);
      break;
    case 'approval-answered':
      answerApproval(state, event, by);
      break;
    case 'host-requests-closed':
      closeHostRequests(state, event);
      break;
    case 'sandbox-tried':
      state.isSandboxTried = true;
      state.sandboxProblem = event.problem;
      break;
    case 'job-started':
      startJob(state, event);
      break;
    case 'job-finished':
      finishJob(state, event);
      break;

    case 'retry-awaited':
    case 'retry-requested':
    case 'provider-noted':
    case 'default-model-replaced':
      applyProviderEvent(state, event, at);
      break;

    case 'review-started':
    case 'review-ended':
      applyReviewEvent(state, event);
      break;

    default:
      applyMergingEvent(state, event);
  }
  noteSpans(state, event, at);
  noteHistory(state, event, at);
  state.changedAt = at;
}

/** A newer attachment takes the place of one with the same name. */
function attach(goal: Goal, added: Attachment[]): void {
  goal.attachments = [...new Map([...goal.attachments, ...added].map((one) => [one.name, one])).values()];
}
