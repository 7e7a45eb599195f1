// One agent in the sandbox mode, on a repository and in a home with made-up keys.
import { EventEmitter, on, once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { answerApproval } from '../../../src/team/members/approvals';
import { initRepository, writeFiles } from '../repository.mjs';
import { scratchFolder } from '../rig.mjs';
import { skipShortWaits, startAgentRig } from './rig.mjs';

export const KEY = 'made-up-key';
export const SECRET = 'made-up-secret';

/** A server of the test's own, on the machine's loopback. */
export async function startServer() {
  const server = createServer((_, response) => response.end('served outside'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

/** Starts ann on `host`. `use(call)` has her model make that call, and gives the output that it then reads. */
export async function startSandboxed(host, setUp, { files, member, settings, beforeSpawn } = {}) {
  const events = new EventEmitter();
  const requests = on(events, 'request');
  const next = async () => (await requests.next()).value[0];
  const root = initRepository(scratchFolder({ 'a.txt': 'a\n', '.gitignore': 'built/\n', ...files }));
  const rig = await startAgentRig({
    root,
    // The user trusts the worktrees, so only Muster keeps a project's settings from being loaded.
    agents: { [host]: (place) => setUp({ ...place, root: place.storage }) },
    variables: { MADE_UP_TOKEN: SECRET },
    script: (seen) => new Promise((reply) => events.emit('request', { ...seen, reply })),
    sleep: skipShortWaits,
    settings: {
      permissions: 'sandbox',
      resume: 'always',
      projectCommands: { setup: '', check: '', copyFiles: [] },
      ...settings,
    },
  });
  writeFiles(rig.home, { '.ssh/id_made_up': KEY });
  await beforeSpawn?.(rig);
  const screen = () => rig.tmux.screen('crew: ann');
  onTestFinished(async ({ task }) => {
    if (task.result.state === 'fail') console.log(await screen().catch(() => rig.view('ann')));
  });
  await rig.ok('team_create', { team_name: 'crew', members: [{ name: 'ann', host, prompt: 'Go.', ...member }] });
  // It also rejects when the team closes, by which time nobody waits for it.
  const failed = rig
    .until(({ members }) => members.get('ann').life === 'failed')
    .then(() => {
      throw new Error(rig.view('ann').error);
    });
  if (host === 'claude-code') await Promise.race([failed, trustFolder(rig)]);
  const ann = {
    rig,
    screen,
    request: await Promise.race([failed, next()]),
    worktree: rig.team.state.worktrees.get('ann').folder,
    key: join(rig.home, '.ssh/id_made_up'),
    async use(call) {
      ann.request.reply(call);
      await awaitRequest();
      return ann.request.results[0].output;
    },
    /** Ends her turn, and starts another. */
    async nextTurn(between) {
      ann.request.reply('Done.');
      await expect.poll(() => ann.rig.view('ann').status).toBe('idle');
      await ann.rig.rest();
      await between?.();
      await ann.rig.ok('send_message', { recipient: 'ann', content: 'Go on.' });
      await awaitRequest();
    },
    /** Answers the request that is about to enter the team's queue, and gives it. */
    async answer(isAllowed) {
      const { team } = ann.rig;
      await team.until(() => team.state.approvals.size > 0);
      const [request] = team.state.approvals.values();
      await team.commit('user', (change) => answerApproval(change, request.id, isAllowed));
      return request;
    },
  };
  /** Fails if her agent asks something in its terminal. */
  async function awaitRequest() {
    let made;
    void next().then((request) => (made = request));
    await expect
      .poll(() => made ?? /(permission|approval|answer).* in its terminal/.exec(ann.rig.view('ann').activity))
      .toBeTruthy();
    expect(made, `ann waits for ${ann.rig.view('ann').activity}`).toBeDefined();
    ann.request = made;
  }
  return ann;
}

/** Claude Code asks about each worktree, and ignores keys for a moment. */
export async function trustFolder(rig, pane = 'crew: ann') {
  const chooseYes = async () => {
    const screen = await rig.tmux.screen(pane);
    if (screen.includes('❯ No')) await rig.tmux.type(pane, ['Down']);
    return screen;
  };
  await expect.poll(chooseYes, { interval: 1000 }).toContain('❯ Yes, I trust this folder');
  await rig.tmux.type(pane, ['Enter']);
}
