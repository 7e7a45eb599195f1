// Records what Muster has confirmed for one team, and audits the team's journal against that record.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readJournal } from '../../src/journal/reader';

/** Sends a note as the user. Gives the receipt for a ledger, or the refusal. No two notes may have the same `label`. */
export async function sendNote({ callTool }, label, { recipient = 'lead', delivery = 'quiet', replyTo } = {}) {
  const content = `note ${label}`;
  const input = { recipient, content, delivery, reply_to: replyTo };
  const { value, error } = await callTool('send_message', input, { as: 'user' });
  return error ? { error } : { receipt: { id: value.message.id, to: recipient, content } };
}

export const isNote = ({ from, content }) => from === 'user' && content.startsWith('note ');

/** A digest of a team's mail so far, which processes can pass to each other and compare. */
export const digestOf = (messages) => ({
  count: messages.length,
  hash: createHash('sha256')
    .update(messages.map(({ id, content }) => `${id} ${content}`).join('\n'))
    .digest('hex'),
});

const numberOf = ({ id }) => Number(id.slice('msg-'.length));

export class Ledger {
  receipts = [];
  /** What owners found when they took the team, from `digestOf`. */
  digests = [];
  /** The records of the last audit, as JSON. */
  #history = [];
  #latest = new Map();

  /** Each writer's receipts must come in the order in which it sent the notes. */
  acknowledge(receipt, writer) {
    const latest = this.#latest.get(writer) ?? 0;
    assert(
      numberOf(receipt) > latest,
      `reordered: "${receipt.content}" is ${receipt.id}, and came after msg-${latest}`,
    );
    this.#latest.set(writer, numberOf(receipt));
    this.receipts.push(receipt);
  }

  /**
   * Later audits expect every record that this one reads, so call it only when none of them can still be lost. Returns
   * how the journal ends.
   */
  async audit(folder) {
    const commits = [];
    const ending = await readJournal(folder, (commit) => commits.push(commit));
    assert(ending.kind === 'clean' || ending.kind === 'torn', `damaged: ${JSON.stringify(ending)}`);

    const history = commits.map((commit) => JSON.stringify(commit));
    const changed = this.#history.findIndex((record, index) => record !== history[index]);
    assert(changed < 0, `history changed: record ${changed + 1} was ${this.#history[changed]}`);
    this.#history = history;

    const messages = commits.flatMap(({ events }) =>
      events.flatMap((event) => (event.type === 'message-sent' ? event.message : [])),
    );
    for (const { id, content } of this.receipts) {
      assert(messages[numberOf({ id }) - 1]?.content === content, `lost: "${content}" was acknowledged as ${id}`);
    }
    const notes = messages.filter(isNote).map(({ content }) => content);
    assert(new Set(notes).size === notes.length, 'doubled: a note is stored twice');
    for (const { count, hash } of this.digests) {
      assert(
        digestOf(messages.slice(0, count)).hash === hash,
        `history changed: an owner built on ${count} other messages`,
      );
    }
    return ending;
  }
}
