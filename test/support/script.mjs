// Scripts stand in for the model, and for nothing else.
//
// A script is a function from what a member sees (`readRequest`) to its reply: text, a `call`, or a list of those.
// It may be async, and may throw. A script that keeps no state of its own gives the same reply after a restart.

export const call = (name, input = {}) => ({ name, input });

/** What a provider reports at the end of a reply. */
export const usage = (input, output) => ({ kind: 'usage', usage: { input, output } });

/** The parts of a script's reply, in the shape of the model port. */
export const partsOf = (reply) =>
  [reply ?? []]
    .flat()
    .map((part) => (typeof part === 'string' ? { kind: 'text', text: part } : { kind: 'call', ...part }));

const mailIn = (messages) =>
  messages
    .filter(({ role }) => role === 'user')
    .flatMap(({ text }) => [...text.matchAll(/^<message id="(.*?)" from="(.*?)".*>\n([^]*?)\n<\/message>$/gm)])
    .map(([, id, from, content]) => ({ id, from, content }));

function resultsIn(messages) {
  const calls = new Map(messages.flatMap(({ calls = [] }) => calls).map((made) => [made.id, made]));
  return messages
    .flatMap(({ results = [] }) => results)
    .map(({ call: id, output }) => {
      const { name, input } = calls.get(id);
      return { name, input, output, value: /^\{".*\}\s*$/.test(output) ? JSON.parse(output) : undefined };
    });
}

export function readConversation(messages) {
  const fresh = messages.findLastIndex(({ role }) => role === 'assistant');
  return {
    /** How many replies the member has given before. */
    step: messages.filter(({ role }) => role === 'assistant').length,
    /** Since its last reply. */
    mail: mailIn(messages.slice(fresh + 1)),
    results: resultsIn(messages.slice(Math.max(fresh, 0))),
    allMail: mailIn(messages),
    allResults: resultsIn(messages),
  };
}

/** What a request (`{ model, messages, tools }`, in the shapes of the model port) means to a script. */
export function readRequest({ model, messages, tools }) {
  checkRequest({ messages, tools });
  const member = /^Your name is (.*)\.$/m.exec(messages[0].text)[1];
  const bytes = Buffer.byteLength(JSON.stringify({ messages, tools }));
  return { model, messages, bytes, member, tools: tools.map(({ name }) => name), ...readConversation(messages) };
}

/** Throws on a request that a real provider behind `vscode.lm` would refuse. */
function checkRequest({ messages, tools }) {
  const demand = (holds, rule) => {
    if (!holds) throw new Error(`Invalid request: ${rule}`);
  };
  demand(tools.length <= 128, 'at most 128 tools');
  for (const { name } of tools) demand(/^[\w-]+$/.test(name), `"${name}" is no name for a tool`);
  demand(messages[0]?.role === 'user', 'the first message is a user message');
  demand(messages.at(-1).role !== 'assistant', 'the last message is not a reply');
  messages.forEach((message, index) => {
    const made = (messages[index - 1]?.calls ?? []).map(({ id }) => id);
    const answered = (message.results ?? []).map((result) => result.call);
    demand(made.join() === answered.join(), 'the message after tool calls holds one result per call');
    demand(message.results || message.text.trim() || message.calls?.length, 'no message is empty');
  });
}
