// The AI SDK, which loads with the first request to an endpoint.
export { jsonSchema, streamText } from 'ai';

// The SDK would otherwise print its warnings in the middle of the command's output.
globalThis.AI_SDK_LOG_WARNINGS ??= false;
