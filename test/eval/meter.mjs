// Counts a run's requests at the model port. docs/internals/eval.md defines each figure.
import { estimateTokens } from '../../src/models/usage';

const sum = (requests, of) => requests.reduce((total, request) => total + of(request), 0);

export const memberOf = ({ messages }) => /^Your name is (.*)\.$/m.exec(messages[0].text)?.[1];

/** The tools come first, as they do in providers' caches. */
const partsOf = ({ tools, messages }) => [tools, ...messages].map((part) => JSON.stringify(part));

function sharedLength(parts, earlier) {
  const differing = parts.findIndex((part, index) => part !== earlier[index]);
  return sum(differing === -1 ? parts : parts.slice(0, differing), (part) => part.length);
}

/** Among the chains of dependent requests that end in one of `requests`, finds the one with the most output. */
const longestPath = (requests) =>
  requests
    .map(({ path }) => path)
    .reduce((longest, path) => (path.output > longest.output ? path : longest), { requests: 0, output: 0 });

/** Returns a port that passes everything on to `models`, and a list to which each answered request is added. */
export function withMeter(models) {
  const answered = [];

  async function* stream(model, request, ...rest) {
    const member = memberOf(request);
    const parts = partsOf(request);
    const shared = Math.max(0, ...answered.map((earlier) => sharedLength(parts, earlier.parts)));
    // Within a turn, a request waits only for the member's last one. A turn may have been started by anyone.
    const isWithinTurn = request.messages.at(-1).role === 'results';
    const before = longestPath(answered.filter((earlier) => !isWithinTurn || earlier.member === member));
    const reply = [];
    for await (const part of model.stream(request, ...rest)) {
      reply.push(part);
      yield part;
    }
    const reported = reply.findLast(({ kind }) => kind === 'usage')?.usage;
    const { input, output } = reported ?? { input: estimateTokens(request), output: estimateTokens(reply) };
    answered.push({
      member,
      parts,
      input,
      output,
      isEstimated: !reported,
      repeated: Math.round((input * shared) / sum(parts, (part) => part.length)),
      path: { requests: before.requests + 1, output: before.output + output },
    });
  }

  async function open(ref, signal) {
    const model = await models.open(ref, signal);
    return { info: model.info, stream: (...call) => stream(model, ...call) };
  }
  return { port: { list: () => models.list(), open }, answered };
}

export const tokensOf = (requests) => sum(requests, ({ input, output }) => input + output);

export const figuresOf = (requests) => ({
  requests: requests.length,
  tokens: tokensOf(requests),
  repeatedTokens: sum(requests, ({ repeated }) => repeated),
  outputTokens: sum(requests, ({ output }) => output),
  criticalRequests: longestPath(requests).requests,
  criticalOutput: longestPath(requests).output,
  estimatedRequests: requests.filter(({ isEstimated }) => isEstimated).length,
});
