// The models of one window. They check each request, and answer when the agenda says so.
import assert from 'node:assert/strict';
import { ModelError } from '../../../src/models/port';
import { findMessage } from '../../../src/team/model/state';
import { modelInfo } from '../../support/engine.mjs';
import { partsOf, readRequest } from '../../support/script.mjs';
import { randomMove, sensibleMove } from './moves.mjs';

const MODELS = [modelInfo('test/large'), modelInfo('other/small', { maxInputTokens: 10_000 })];
const FAILURES = ['rate-limit', 'unreachable', 'other', 'other', 'quota', 'missing', 'overflow', 'silence', 'cut off'];

function wildReply({ random }, state, member) {
  const move = () => randomMove(random, state, member);
  const { transcript } = state.members.get(member);
  return random.weighted([
    [5, move],
    [2, () => [move(), move(), move()]],
    [3, () => sensibleMove(state, member) ?? 'Done.'],
    [1, () => transcript.findLast(({ calls }) => calls)?.calls],
    [1, () => random.pick(['Done.', ''])],
  ])();
}

/**
 * Between compactions, a prompt only grows at its end, even across restarts. Tool results are shortened again when the
 * available space changes.
 */
function checkPrompt({ prompts }, state, { member, messages, allMail }) {
  for (const { id, from } of allMail) assert.equal(from, findMessage(state, id).from, `forged: the sender of ${id}`);
  const compactions = state.members.get(member).transcript.filter(({ kind }) => kind === 'summary').length;
  const shown = messages.map(({ text, calls, results }) =>
    [text, calls?.map(({ id }) => id), results?.map(({ call }) => call)].join(),
  );
  const before = prompts.get(`${member} ${compactions}`) ?? [];
  assert.deepEqual(shown.slice(0, before.length), before, `history changed: the prompt of ${member}`);
  prompts.set(`${member} ${compactions}`, shown);
}

/**
 * `stateOf` returns the team as this window sees it. A failed check is reported to `world`, so that it is not mistaken
 * for a provider's error.
 */
export function simulatedModels(world, stateOf) {
  const { random, agenda, settings, count } = world;
  const inFlight = new Set();

  async function reply(model, request, signal) {
    const state = stateOf();
    const seen = readRequest({ model, ...request });
    const isForNotes = request.tools.length === 0;
    if (!isForNotes) checkPrompt(world, state, seen);
    inFlight.add(signal);
    assert(
      [...inFlight].filter(({ aborted }) => !aborted).length <= settings.maxRunning,
      'too many requests in flight',
    );
    count({ requests: 1, compactions: isForNotes });
    await agenda.turn();
    inFlight.delete(signal);

    const failure = world.isWild && random.oneIn(world.failureOdds) ? random.pick(FAILURES) : undefined;
    count({ 'model failures': failure !== undefined });
    if (failure) return { failure };
    if (isForNotes) return { parts: 'Notes.' };
    return {
      parts: world.isWild ? wildReply(world, state, seen.member) : (sensibleMove(state, seen.member) ?? 'Done.'),
    };
  }

  async function* stream(model, request, signal) {
    const { parts, failure } = await world.watch(reply(model, request, signal));
    if (failure === 'silence') await new Promise(() => {});
    if (failure === 'cut off') yield* partsOf('Half a repl');
    if (failure) throw new ModelError(failure === 'cut off' ? 'other' : failure, 'injected');
    yield* partsOf(parts);
  }

  return {
    list: async () => MODELS,
    open: async (ref) => ({
      info: MODELS.find((info) => info.ref === ref),
      stream: (request, signal) => stream(ref, request, signal),
    }),
  };
}
