// Google's generateContent, which Gemini CLI speaks.
import { USAGE } from '../usage.mjs';

const ROUTE = /\/models\/([^/:]+):(streamGenerateContent|generateContent|countTokens)/;

export const matches = (path) => ROUTE.test(path);

const textOf = (parts = []) => parts.flatMap(({ text }) => text ?? []).join('\n');

/** Gemini CLI wraps what a tool gives, to mark it as data. */
const outputOf = ({ output, error }) =>
  String(output ?? error).replace(/^<untrusted_context>\n([^]*)\n<\/untrusted_context>$/, '$1');

export function read({ contents, systemInstruction, tools = [] }, path) {
  const [, model, method] = ROUTE.exec(path);
  if (method === 'countTokens') return { answer: { totalTokens: 10 } };

  const messages = contents.flatMap(({ role, parts }) => {
    const text = textOf(parts);
    if (role === 'model') {
      const calls = parts.flatMap(({ functionCall }) => functionCall ?? []);
      return { role: 'assistant', text, calls: calls.map(({ id, name, args }) => ({ id, name, input: args })) };
    }
    const results = parts
      .flatMap(({ functionResponse }) => functionResponse ?? [])
      .map(({ id, response }) => ({ call: id, output: outputOf(response) }));
    return [results.length > 0 && { role: 'results', results }, text && { role: 'user', text }].filter(Boolean);
  });
  return {
    model,
    system: textOf(systemInstruction?.parts),
    messages,
    tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations).map(({ name }) => name),
    streams: method === 'streamGenerateContent',
  };
}

export function write(response, parts, { streams }) {
  const sent = parts.map(({ kind, text, name, input }) =>
    kind === 'text' ? { text } : { functionCall: { id: `call_${crypto.randomUUID().slice(0, 8)}`, name, args: input } },
  );
  const reply = JSON.stringify({
    candidates: [{ content: { role: 'model', parts: sent }, finishReason: 'STOP' }],
    usageMetadata: {
      promptTokenCount: USAGE.input,
      cachedContentTokenCount: USAGE.cached,
      candidatesTokenCount: USAGE.output,
      totalTokenCount: USAGE.input + USAGE.output,
    },
  });
  response.writeHead(200, { 'content-type': streams ? 'text/event-stream' : 'application/json' });
  response.end(streams ? `data: ${reply}\n\n` : reply);
}
