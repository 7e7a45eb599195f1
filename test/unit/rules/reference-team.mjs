// The board and the mailbox as plainly as the protocol states them: arrays, no indexes, no code shared with src.
// It stands for a team with an outside lead whose teammates' models never answer, so a turn that starts never ends.

export const TEAMMATES = ['ann', 'bob', 'cy'];

const isBoss = (name) => name === 'lead' || name === 'user';

/** Each call gives the code of its refusal, or `undefined`. */
export class ReferenceTeam {
  tasks = [];
  mail = [];
  working = new Set();
  /** Their turn was cut when they lost their task, and they start another to hear of that. */
  interrupted = new Set();
  paused = false;
  changes = 0;

  find = (id) => this.tasks.find((task) => task.id === id);
  isUsable = (id) => this.find(id) !== undefined && this.find(id).status !== 'deleted';
  isBlocked = (task) => task.blockedBy.some((id) => this.find(id).status !== 'completed');
  isReady = (task) => task.status === 'pending' && !this.isBlocked(task);
  dependents = ({ id }) => this.tasks.filter((task) => task.status !== 'deleted' && task.blockedBy.includes(id));
  waitsFor = (id, target) => id === target || this.find(id).blockedBy.some((next) => this.waitsFor(next, target));
  chain = (task) =>
    1 +
    Math.max(
      0,
      ...this.dependents(task)
        .filter(({ status }) => status !== 'completed')
        .map(this.chain),
    );

  create(as, { owner, blocked_by }) {
    if (owner !== undefined && owner !== as && !isBoss(as)) return 'NOT_ALLOWED';
    if (!blocked_by.every(this.isUsable)) return 'NOT_FOUND';
    const id = `task-${this.tasks.length + 1}`;
    this.tasks.push({ id, revision: 1, status: 'pending', owner, createdBy: as, blockedBy: blocked_by, declined: [] });
  }

  update(as, input) {
    const { action } = input;
    const task = this.find(input.task_id);
    if (!task) return 'NOT_FOUND';
    if (task.revision !== input.expected_revision) return 'STALE_REVISION';
    const asOwner = task.owner === as && action !== 'reassign';
    const asCreator = task.createdBy === as && ['edit', 'set_dependencies', 'delete'].includes(action);
    if (!(action === 'claim' || isBoss(as) || asOwner || asCreator)) return 'NOT_ALLOWED';
    if (task.status === 'deleted') return 'INVALID_TRANSITION';
    const isDone = task.status === 'completed';
    if (isDone ? ['claim', 'complete', 'release', 'reassign'].includes(action) : action === 'reopen') {
      return 'INVALID_TRANSITION';
    }
    const outcome = this.outcomeOf(as, task, input);
    if (typeof outcome === 'string') return outcome;
    const { owner } = task;
    const isTakenAway = owner !== as && this.taskInHand(owner) === task && outcome.status !== undefined;
    if (isTakenAway && this.working.delete(owner)) this.interrupted.add(owner);
    this.change(task, outcome);
  }

  change(task, fields) {
    Object.assign(task, fields, { revision: task.revision + 1, changedAt: ++this.changes });
  }

  taskInHand(name) {
    const held = this.tasks.filter(({ owner, status }) => owner === name && status === 'in_progress');
    return held.sort((a, b) => a.changedAt - b.changedAt)[0];
  }

  outcomeOf(as, task, { action, owner, blocked_by }) {
    const isNobodys = task.owner === undefined || task.owner === 'anyone';
    switch (action) {
      case 'claim':
        if (task.status !== 'pending' || !(isNobodys || task.owner === as)) return 'ALREADY_CLAIMED';
        return this.isBlocked(task) ? 'BLOCKED' : { status: 'in_progress', owner: as };
      case 'complete':
        if (task.status === 'in_progress') return { status: 'completed' };
        return this.isBlocked(task) ? 'BLOCKED' : 'INVALID_TRANSITION';
      case 'release':
        if (isNobodys) return 'INVALID_TRANSITION';
        return { status: 'pending', owner: 'anyone', declined: [...task.declined, task.owner] };
      case 'set_dependencies':
        if (!blocked_by.every(this.isUsable)) return 'NOT_FOUND';
        return blocked_by.some((id) => this.waitsFor(id, task.id)) ? 'DEPENDENCY_CYCLE' : { blockedBy: blocked_by };
      case 'reassign':
        return { status: 'pending', owner };
      case 'reopen':
        return { status: 'pending' };
      case 'delete':
        return this.dependents(task).length > 0 ? 'HAS_DEPENDENTS' : { status: 'deleted' };
      case 'edit':
        return {};
    }
  }

  send(from, { recipient: to, content, delivery }) {
    if (!isBoss(to) && !TEAMMATES.includes(to)) return 'NOT_FOUND';
    if (to === from) return 'INVALID_ARGUMENT';
    this.mail.push({ from, to, content, delivery, seen: false });
  }

  broadcast(from, { content }) {
    const delivery = isBoss(from) ? 'wakeup' : 'quiet';
    for (const recipient of ['lead', ...TEAMMATES]) this.send(from, { recipient, content, delivery });
  }

  read(as, { agent_name: owner }) {
    if (owner !== as && !isBoss(as)) return 'NOT_ALLOWED';
    if (owner === as && isBoss(as)) for (const message of this.mail) message.seen ||= message.to === as;
  }

  /** What happens by itself after every call. */
  settle() {
    if (this.paused) return;
    for (const name of TEAMMATES) {
      const task = !this.working.has(name) && !this.taskInHand(name) && this.nextTaskFor(name);
      if (task) this.change(task, { status: 'in_progress', owner: name });
      const hasMail = this.mail.some(({ to, delivery }) => to === name && delivery === 'wakeup');
      if (this.interrupted.delete(name) || task || hasMail) this.working.add(name);
    }
  }

  nextTaskFor(name) {
    const ready = this.tasks.filter(this.isReady).sort((a, b) => this.chain(b) - this.chain(a));
    return (
      ready.find(({ owner }) => owner === name) ??
      ready.find(({ owner, declined }) => owner === 'anyone' && !declined.includes(name))
    );
  }
}
