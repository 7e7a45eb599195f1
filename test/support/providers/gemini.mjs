// Google's own API for Gemini 3.
import { addResult, checkPairs, demand, inHalves, onlyFields, textOf } from './rules.mjs';

const FIELDS = ['contents', 'systemInstruction', 'generationConfig', 'tools', 'toolConfig'];
/** The fields of `Schema` in the reference of `@google-ai/generativelanguage`, v1beta. */
const SCHEMA_FIELDS = `type format title description nullable enum items minItems maxItems properties required
  minProperties maxProperties minLength maxLength pattern example anyOf propertyOrdering default minimum maximum`.split(
  /\s+/,
);

// zed-industries/zed#44875
const unknown = (field) => `Invalid JSON payload received. Unknown name "${field}": Cannot find field.`;

function checkSchema(schema) {
  onlyFields(schema, SCHEMA_FIELDS, unknown);
  const { type, items, properties = {}, anyOf = [] } = schema;
  // zed-industries/zed#53919
  demand(!Array.isArray(type), 'Proto field is not repeating, cannot start list.');
  // cline/cline#7926
  demand(type !== 'array' || items, 'items: missing field.');
  // microsoft/azure-devops-mcp#139
  demand(
    (schema.enum ?? []).every((value) => typeof value === 'string'),
    "Invalid value at 'enum' (TYPE_STRING)",
  );
  [...Object.values(properties), ...anyOf, ...(items ? [items] : [])].forEach(checkSchema);
}

// massgen/MassGen#624
export const MISSING_SIGNATURE = 'Function call is missing a thought_signature in functionCall parts.';

/**
 * decolua/9router#4136 quotes this error for Claude's signatures. Here, a signature from any other model is refused.
 */
export const checkSignature = (signature, model, server) =>
  demand(
    signature === 'skip_thought_signature_validator' || server.hasMade(model, signature),
    'Corrupted thought signature.',
  );

/** The first call of each step since the user last spoke must have a signature. */
function checkSignatures(contents, model, server) {
  const turn = contents.findLastIndex(({ role, parts }) => role === 'user' && parts.some(({ text }) => text));
  contents.forEach(({ parts }, index) => {
    for (const { thoughtSignature: signature } of parts.filter((part) => part.thoughtSignature))
      checkSignature(signature, model, server);
    const first = parts.find(({ functionCall }) => functionCall);
    if (!first) return;
    // google-gemini/gemini-cli#11814
    demand(
      contents[index - 1]?.role === 'user',
      'Please ensure that function call turn comes immediately after a user turn or after a function response turn.',
    );
    demand(index < turn || first.thoughtSignature, MISSING_SIGNATURE);
  });
}

export const gemini = {
  path: /^\/v1beta\/models\/([^/:]+):streamGenerateContent$/,
  keyIn: (headers) => headers['x-goog-api-key'],
  // continuedev/continue#10290
  badKey: () => ['API key not valid. Please pass a valid API key.', 400],
  error: (message, code) => ({ error: { code, message, status: 'INVALID_ARGUMENT' } }),
  callId: ({ mark }, index) => `${mark}_${index}`,
  read({ body, model }, server) {
    onlyFields(body, FIELDS, unknown);
    const tools = body.tools?.flatMap(({ functionDeclarations }) => functionDeclarations) ?? [];
    for (const { parameters } of tools) if (parameters) checkSchema(parameters);
    const messages = body.systemInstruction ? [{ role: 'user', text: textOf(body.systemInstruction.parts) }] : [];
    for (const { role, parts } of body.contents) {
      // vercel/ai#3775
      demand(parts.length > 0, 'contents.parts must not be empty.');
      const calls = parts.flatMap(({ functionCall: made }) => (made ? { ...made, input: made.args } : []));
      const results = parts.flatMap(({ functionResponse }) => functionResponse ?? []);
      for (const { id, response } of results) addResult(messages, id, response.content);
      if (role === 'model') messages.push({ role: 'assistant', text: textOf(parts), calls });
      else if (results.length === 0) messages.push({ role, text: textOf(parts) });
    }
    // google-gemini/gemini-cli#3814 quotes this error for unequal numbers of calls and results. Here, their ids must
    // match too.
    const unequal = () =>
      'Please ensure that the number of function response parts is equal to the number of function call parts of the function call turn.';
    checkPairs(messages, { unanswered: unequal, unasked: unequal });
    checkSignatures(body.contents, model, server);
    return { messages, tools, thinking: body.generationConfig?.thinkingConfig?.thinkingLevel };
  },
  /** The signature is on the first call, or else on an empty part at the end. */
  events({ mark, text, calls, isCut, usage }) {
    const parts = [
      ...(text ? inHalves(text) : []).map((half) => ({ text: half })),
      ...calls.map(({ id, name, input }, index) => ({
        functionCall: { id, name, args: input },
        ...(index === 0 && { thoughtSignature: mark }),
      })),
      { text: '', ...(calls.length === 0 && { thoughtSignature: mark }) },
    ];
    const usageMetadata = {
      promptTokenCount: usage.input,
      candidatesTokenCount: 1,
      thoughtsTokenCount: usage.output - 1,
    };
    return parts.map((part, index) => ({
      candidates: [
        {
          content: { role: 'model', parts: [part] },
          ...(index === parts.length - 1 && { finishReason: isCut ? 'MAX_TOKENS' : 'STOP' }),
        },
      ],
      usageMetadata,
    }));
  },
};
