// The user of a simulated team, through the same rules as the editor's commands.
import { membersOn, moveMembers } from '../../../src/engine/profiles/model-choice';
import { answerApproval } from '../../../src/team/members/approvals';
import { pause, raiseBudget } from '../../../src/team/budget';
import { release } from '../../../src/team/members/loops';
import { pendingUserActions } from '../../../src/team/pending-user-actions';
import { Refusal } from '../../../src/team/model/refusal';
import { isHosted, leadOf } from '../../../src/team/model/state';
import { sendNote } from '../ledger.mjs';
import { NAMES, newTask, randomMove, recruit, sensibleMove } from './moves.mjs';

function ignoreRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
}

export class User {
  #notes = 0;

  constructor(world) {
    this.world = world;
  }

  /** One team in four has an outside lead, whose part the user plays. */
  async foundTeam() {
    const { world } = this;
    const { random, engine } = world;
    const members = NAMES.slice(0, 1 + random.below(NAMES.length)).map((name) => ({
      ...recruit(random, name),
      context: 'fresh',
    }));
    const team = random.oneIn(4) ? undefined : await engine.goal('The goal.');
    world.teamId = (
      await engine.callTool('team_create', { team_name: 'crew', members }, { team: team?.id })
    ).value.team.id;
    const owners = ['anyone', ...members.map(({ name }) => name)];
    for (let tasks = 1 + random.below(4); tasks > 0; tasks--)
      await this.#call(newTask(random, world.team.state, owners));
  }

  #call({ name, input }, as = 'user') {
    return this.world.engine.callTool(name, input, { as, team: this.world.teamId });
  }

  async #note(recipient, delivery, replyTo) {
    const { engine, ledger, team } = this.world;
    const { receipt } = await sendNote(engine, this.#notes++, { recipient, delivery, replyTo });
    if (receipt) ledger.acknowledge(receipt, team.state);
  }

  reopen() {
    return this.world.engine.teams.reopen(this.world.teamId, { force: true });
  }

  /** Does anything at all. */
  async meddle() {
    const { random, team } = this.world;
    const { state, whyReadOnly } = team;
    if (whyReadOnly) return this.reopen().catch(ignoreRefusal);
    const [from, to] = random.pick([
      ['other/small', 'large'],
      ['test/large', 'small'],
    ]);
    await random
      .weighted([
        [60, () => this.#note(random.pick([...state.members.keys()]), random.pick(['wakeup', 'quiet']))],
        [60, () => this.#call(randomMove(random, state, 'user'))],
        [60, async () => pendingUserActions(state).length > 0 && this.answer(random.pick(pendingUserActions(state)))],
        [5, () => team.commit('user', (change) => pause(change, { cause: 'user' }))],
        [5, () => moveMembers(team, membersOn(state, from), to)],
        [1, () => this.#call({ name: 'team_shutdown' })],
      ])()
      .catch(ignoreRefusal);
  }

  /** Does what a need asks for, and no more. */
  async answer(need) {
    const { random, team, engine, settings, isWild } = this.world;
    const { state } = team;
    const commit = (decide) => team.commit('user', decide);
    switch (need.kind) {
      case 'paused':
        return commit((change) => raiseBudget(change, settings.budget));
      case 'approval':
        return commit((change) => answerApproval(change, need.approval.id, !isWild || !random.oneIn(3)));
      case 'held':
        return commit((change) => release(change, state.members.get(need.member)));
      case 'question':
        return this.#note(need.message.from, 'wakeup', need.message.id);
      case 'lead-mail':
        return this.#call({ name: 'read_inbox' }, 'lead');
      case 'lead-failed':
      case 'stalled':
        if (isHosted(leadOf(state))) return engine.goal('Go on.', { team, model: 'large' });
        return this.#call(sensibleMove(state, 'lead'), 'lead');
      default:
        throw new Error(`A team without checks has the need "${need.kind}".`);
    }
  }
}
