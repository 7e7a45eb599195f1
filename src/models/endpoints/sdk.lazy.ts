// The AI SDK, which loads with the first request to an endpoint.
export { jsonSchema, streamText } from 'ai';

// It would print its warnings amid the command's output.
globalThis.AI_SDK_LOG_WARNINGS ??= false;
