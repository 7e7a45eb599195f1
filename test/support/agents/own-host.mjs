// A host as another extension would add it, behind the real gateway. The test plays the agent's part.
import { EventEmitter, once } from 'node:events';
import { openStage } from '../stage.mjs';

/** `next('seat')`, `next('delivery')` and `next('interrupt')` give each in turn, whether it has happened or is to come. */
function ownDriver({ steers = true, isMetered } = {}) {
  const events = new EventEmitter();
  const happened = { seat: [], delivery: [], interrupt: [] };
  const note = (kind, value) => events.emit('noted', happened[kind].push(value));
  const driver = {
    title: 'Own Agent',
    isMetered,
    isInstalled: () => true,
    check: async () => ({ ready: true }),
    admit({ readOnly }) {
      if (readOnly) throw new Error('It cannot be restricted.');
      return { thinkingApplied: true };
    },
    async start(seat) {
      note('seat', seat);
      return {
        steers,
        deliver: (text, signal) => new Promise((take, refuse) => note('delivery', { text, signal, take, refuse })),
        interrupt: () => new Promise((finish) => note('interrupt', { finish })),
        dispose() {},
      };
    },
  };
  async function next(kind) {
    while (happened[kind].length === 0) await once(events, 'noted');
    return happened[kind].shift();
  }
  return { driver, happened, next };
}

/** A stage with the host `own`. Its `restart()` keeps that host. */
export async function openOwnHost({ steers, isMetered, ...options } = {}) {
  const { driver, happened, next } = ownDriver({ steers, isMetered });
  const stage = await openStage({ ...options, surroundings: { agents: () => new Map([['own', driver]]) } });
  return Object.assign(stage, {
    happened,
    next,
    /** Spawns a member on the host, and gives its seat. */
    async seat(name, more) {
      if (!stage.team) await stage.ok('team_create', { team_name: 'crew' });
      await stage.ok('spawn_teammate', { name, host: 'own', ...more });
      return next('seat');
    },
  });
}
