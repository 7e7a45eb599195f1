// Scripts for attempts and their judge. They keep no state, so they go on after a restart.
import { call } from './script.mjs';

const briefsIn = (mail) =>
  mail.flatMap(({ content }) => [/^(task-\d+).*\(revision (\d+)\)/.exec(content)].filter(Boolean));

/** Makes the calls of one round each time that its task starts or comes back, and completes it. The last round repeats. */
export const attempting =
  (...rounds) =>
  ({ member, mail, allMail }) => {
    const briefs = briefsIn(allMail);
    const [, task_id, revision] = briefs.at(-1);
    const calls = briefsIn(mail).length > 0 ? [rounds[briefs.length - 1] ?? rounds.at(-1)].flat() : [];
    if (calls.length > 0) return calls;
    const result = `What ${member} did.`;
    return call('team_task_update', {
      task_id,
      expected_revision: Number(revision),
      action: 'complete',
      result,
      end_turn: true,
    });
  };

/** Each change that a judge was given, with its letter. */
export const changesIn = ({ allMail }) =>
  allMail[0].content
    .split(/^## Change /m)
    .slice(1)
    .map((text) => ({ letter: text[0], tree: /tree (\w+)/.exec(text)[1], text }));

/** A judge that prefers the change whose diff holds `word`. */
export const preferring = (word) => (seen) => {
  const changes = changesIn(seen);
  const best = changes.find(({ text }) => text.includes(word));
  const assessments = changes.map(({ letter }) => ({
    change: letter,
    text: letter === best.letter ? 'It does it all.' : 'It misses a case.',
  }));
  return call('pick_attempt', { best: best.letter, assessments });
};

/** One script for the whole team. `others` are by kind: `judge`, `reviewer` and `lead`. */
export const scriptOf =
  (attempts, others = {}) =>
  (seen) => {
    const [, kind, number] = /^(?:muster\.)?([a-z]+)-?(\d*)$/.exec(seen.member);
    return (kind === 'attempt' ? attempts[number - 1] : others[kind])(seen);
  };
