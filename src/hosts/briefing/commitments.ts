// What a member has in hand. After a compaction it is told this from the team's state, and not from its own notes.
import { USER } from '../../team/names';
import { inboxOf, jobsOf, tasksHeldBy, waitingPlan, type Member, type Message, type TeamState } from '../../team/state';

/** `length` is the most that any one text may take. */
export function commitmentsOf(state: TeamState, member: Member, length: number): string[] {
  const { name, plan, todos } = member;
  const cut = (text: string): string => (text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text);
  const latest = (from: string, to: string): Message | undefined =>
    inboxOf(state, to).all.findLast((one) => one.from === from && one.delivery === 'wakeup');
  const quote = (label: string, message: Message | undefined): string[] =>
    message ? [`${label} (${message.id}): ${cut(message.content)}`] : [];
  /** What is still queued comes as mail. */
  const received = (from: string): Message | undefined =>
    inboxOf(state, name).all.findLast(
      (one) => one.from === from && one.delivery === 'wakeup' && one.state !== 'queued',
    );
  const askers = [...state.members.values()].filter(({ awaiting }) => awaiting.has(name));
  const planStanding = waitingPlan(member)
    ? 'waits for approval'
    : plan?.answer?.allowed
      ? 'is approved'
      : 'was rejected';

  return [
    ...tasksHeldBy(state, name).flatMap(({ id, revision, status, subject, description, writeScopes }) => [
      `Your task, ${id} (${status}, revision ${revision}): ${cut(subject)}`,
      description === subject ? '' : cut(description),
      writeScopes.length > 0 ? `Change files only in: ${cut(writeScopes.join(', '))}` : '',
    ]),
    plan ? `Your plan ${planStanding}: ${cut(plan.detail ?? '')}` : '',
    ...quote('The user last wrote to you', received(USER)),
    ...askers.flatMap((asker) => quote(`You have not answered ${asker.name}`, received(asker.name))),
    ...[...member.awaiting].flatMap((other) => quote(`${other} has not answered you`, latest(name, other))),
    ...quote('The user has not answered you', state.questions.get(name)),
    ...jobsOf(state, name).map(({ id, description }) => `Still running, ${id}: ${cut(description)}`),
    todos.length > 0
      ? `Your checklist: ${cut(todos.map(({ content, status }) => `${content} (${status})`).join('; '))}`
      : '',
  ].filter(Boolean);
}
