// The model servers that the start form offers.

/** `name` is the usual name of the endpoint. A key that begins with `keyStart` is known to be this provider's. */
export const PROVIDERS = [
  { name: 'anthropic', label: 'Anthropic', api: 'anthropic', url: 'https://api.anthropic.com/v1', keyStart: 'sk-ant-' },
  { name: 'openai', label: 'OpenAI', api: 'openai-responses', url: 'https://api.openai.com/v1', keyStart: 'sk-proj-' },
  {
    name: 'google',
    label: 'Google Gemini',
    api: 'google',
    url: 'https://generativelanguage.googleapis.com/v1beta',
    keyStart: 'AIza',
  },
  { name: 'azure', label: 'Azure OpenAI', api: 'azure', url: '' },
  {
    name: 'openrouter',
    label: 'OpenRouter',
    api: 'openrouter',
    url: 'https://openrouter.ai/api/v1',
    keyStart: 'sk-or-',
  },
  { name: 'deepseek', label: 'DeepSeek', api: 'deepseek', url: 'https://api.deepseek.com/v1' },
  { name: 'ollama', label: 'Ollama', api: 'openai', url: 'http://localhost:11434/v1' },
  { name: 'llama', label: 'llama.cpp', api: 'openai', url: 'http://localhost:8080/v1' },
  { name: '', label: 'Another OpenAI-compatible server', api: 'openai', url: '' },
] as const;

export type Provider = (typeof PROVIDERS)[number];

export const providerNamed = (name: string): Provider => PROVIDERS.find((one) => one.name === name) ?? PROVIDERS[0];

export const exampleAddress = ({ api, url }: Provider): string =>
  url || (api === 'azure' ? 'https://my-resource.openai.azure.com' : 'http://localhost:8080/v1');
