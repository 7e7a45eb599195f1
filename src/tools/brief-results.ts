// Shortens tool results for models. A model still has its own call in context, and pays for a result again in every
// later request, so it gets only what is new. A program gets the whole view.
import { compact, type MemberView, type MessageView, type TaskView } from '../team/model/views';
import type { Call } from './tool';

const isByModel = ({ open, byAgent }: Call): boolean => open !== undefined || byAgent === true;

export function taskResult(call: Call, task: TaskView): { task: Partial<TaskView> } {
  if (!isByModel(call)) return { task };
  const { id, revision, status, warnings } = task;
  return { task: { id, revision, status, ...(warnings.length > 0 && { warnings }) } };
}

export const messageResult = (call: Call, message: MessageView): Partial<MessageView> =>
  isByModel(call) ? { id: message.id, to: message.to } : message;

export function memberResult(call: Call, member: MemberView): Partial<MemberView> {
  if (!isByModel(call)) return member;
  const { name, host, model, thinkingApplied, notApplied } = member;
  return compact({ name, host, model, thinkingApplied, notApplied });
}
