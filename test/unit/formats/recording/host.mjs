// A release's own engine, which works on the goal up to one moment. `release` is that release's checkout.
import { writeFileSync } from 'node:fs';
import { openEngine } from 'release/test/support/engine.mjs';
import { givenOptions } from '../../../stress/processes.mjs';
import { COMMANDS, nextReply } from '../stored-goal.mjs';

const { moment, root, storage, worktreeFolder } = givenOptions();

/** Git removes a file, runs its filter, and then writes it. So this leaves a.txt new, b.txt missing and c.txt old. */
function dieWhileGitWrites() {
  const config = process.env.GIT_CONFIG_GLOBAL;
  // Apply also runs the filter before it writes anything, to learn the line ends.
  const filter = `test -e added.txt && kill -KILL -${process.pid} || cat`;
  writeFileSync(`${config}.attributes`, 'b.txt filter=kill\n');
  writeFileSync(config, `[core]\nattributesFile = ${config}.attributes\n[filter "kill"]\nsmudge = ${filter}\n`);
}

async function main() {
  const settings = { permissions: 'auto', worktreeFolder, recipe: COMMANDS, projectCommands: COMMANDS };
  const engine = await openEngine({ root, storage, settings, script });
  /** How many commands bob has run when ann's task is merged. With two, he has edits, and his worktree stays behind. */
  const headStart = moment === 'cut-update' ? 1 : 2;
  let begin;
  const hasBegun = new Promise((resolve) => (begin = resolve));

  async function script(seen) {
    const team = engine.teams.current;
    const { state } = team;
    if (seen.member === 'ann') await hasBegun;
    if (seen.member === 'bob' && seen.step === headStart) {
      begin();
      const isAlone = () => [...state.working].every(({ name }) => name === 'bob');
      await team.until(() => state.tasks.get('task-1').status === 'completed' && isAlone());
      // An empty commit ends when all before it are on disk.
      await team.commit('user', () => {});
      if (moment === 'mid-goal') process.kill(process.pid, 'SIGKILL');
      if (moment === 'cut-update') dieWhileGitWrites();
    }
    return nextReply(state, seen);
  }

  const team = await engine.goal('Renew the files, finish the draft, and sum up.');
  await team.until(() => team.state.goals[0].report !== undefined);
  if (moment === 'cut-apply') dieWhileGitWrites();
  await (team.integration ?? team.workshop).review.apply();
  await engine.teams.close();
}

void main();
