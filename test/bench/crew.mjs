// A team and its mail, made through `callTool` alone, so that the same code runs in Node and in the editor.

export const TEAMMATES = ['ann', 'bob', 'cy', 'dee', 'eve', 'flo', 'gus', 'hal'];
const MESSAGE_BYTES = 200;
const PAGE = 100;

export const teammate = (number) => TEAMMATES[number % TEAMMATES.length];

export const textOf = (number, bytes = MESSAGE_BYTES) =>
  `Note ${number}: `.padEnd(bytes, 'the parser now keeps the line of each token, and its tests pass; ');

/** A refused call is quick, and must never be timed as one that was served. */
export function valueOf({ ok, value, error }) {
  if (!ok) throw new Error(`${error.code}: ${error.message}`);
  return value;
}

export const createCrew = async (callTool) =>
  valueOf(await callTool('team_create', { team_name: 'crew', members: TEAMMATES.map((name) => ({ name })) }));

/** The teammates write to the lead, which reads a page at a time. */
export async function storeMail(callTool, count) {
  for (let first = 0; first < count; first += PAGE) {
    const sends = Array.from({ length: Math.min(PAGE, count - first) }, (_, index) =>
      callTool('send_message', { recipient: 'lead', content: textOf(first + index) }, { as: teammate(index) }),
    );
    (await Promise.all(sends)).forEach(valueOf);
    valueOf(await callTool('read_inbox', { limit: PAGE }));
  }
}

/** Gives a function by which the lead writes to each teammate in turn. Quiet mail starts no turn. */
export function sender(callTool, delivery = 'quiet') {
  const content = textOf(0);
  let sent = 0;
  return async () => valueOf(await callTool('send_message', { recipient: teammate(sent++), content, delivery }));
}
