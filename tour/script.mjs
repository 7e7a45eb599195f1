// The tour's script, in the form that test/support/script.mjs defines.
//
// A turn is a generator: it yields a reply that has calls, is given their results, and returns its closing text.
// For each request it is played again from the start against the transcript, so the script keeps no state,
// and goes on from the same place after a reload.
import { partsOf, readRequest } from '../test/support/script.mjs';
import { leadTurn } from './lead.mjs';
import { reviewerTurn } from './reviewer.mjs';
import { teammateTurn } from './teammate.mjs';

const isReply = ({ role }) => role === 'assistant';

/** A turn ends with a reply that has no calls, or with the results of the calls that an interruption cancelled. */
const endsTurn = ({ calls, results = [] }) =>
  calls?.length === 0 || results.some(({ output }) => output.startsWith('CANCELLED: the turn was interrupted'));

function turnOf(member, mail) {
  if (member === 'lead') return leadTurn(mail);
  return member.startsWith('muster.') ? reviewerTurn(mail) : teammateTurn(member, mail);
}

export function tourScript({ member, model, messages }) {
  const [briefing, ...rest] = messages;
  const read = (part) => readRequest({ model, messages: [briefing, ...part], tools: [] });
  const current = rest.slice(rest.findLastIndex(endsTurn) + 1);
  // The script sees only the mail that began the turn. Otherwise, later mail would change the steps that were already
  // played.
  const { allMail } = read(current.some(isReply) ? current.slice(0, current.findIndex(isReply)) : current);
  const { allResults } = read(current);

  const turn = turnOf(member, allMail);
  let step = turn.next();
  while (!step.done && allResults.length > 0) {
    const calls = partsOf(step.value).filter(({ kind }) => kind === 'call');
    step = turn.next(allResults.splice(0, calls.length));
  }
  return step.value;
}
