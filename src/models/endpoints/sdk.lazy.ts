// The AI SDK, which loads with the first request to an endpoint.
export { createAnthropic } from '@ai-sdk/anthropic';
export { createOpenAICompatible } from '@ai-sdk/openai-compatible';
export { jsonSchema, streamText } from 'ai';
