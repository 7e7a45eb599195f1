// What "Add Model Endpoint" asks.
import * as vscode from 'vscode';
import { baseUrlOf, endpointName, type Endpoint } from '../../models/endpoints/endpoint';
import type { ListedModel } from '../../models/endpoints/listing';
import { inWidget } from '../../presentation/plain';
import { answered, askText, choose } from './dialogs';

export const title = 'Add Model Endpoint';

export type Server = Pick<Endpoint, 'api' | 'url'> & { name: string };

const SERVERS: [label: string, server: Server][] = [
  ['Anthropic', { name: 'anthropic', api: 'anthropic', url: 'https://api.anthropic.com/v1' }],
  ['OpenAI', { name: 'openai', api: 'openai-responses', url: 'https://api.openai.com/v1' }],
  ['Google Gemini', { name: 'google', api: 'google', url: 'https://generativelanguage.googleapis.com/v1beta' }],
  ['Azure OpenAI', { name: 'azure', api: 'azure', url: '' }],
  ['OpenRouter', { name: 'openrouter', api: 'openrouter', url: 'https://openrouter.ai/api/v1' }],
  ['DeepSeek', { name: 'deepseek', api: 'deepseek', url: 'https://api.deepseek.com/v1' }],
  ['Ollama', { name: 'ollama', api: 'openai', url: 'http://localhost:11434/v1' }],
  ['llama.cpp', { name: 'llama', api: 'openai', url: 'http://localhost:8080/v1' }],
  ['Another OpenAI-compatible server', { name: '', api: 'openai', url: '' }],
];

const AZURE_ADDRESS = 'https://my-resource.openai.azure.com';

/** An address that is known keeps its name, so running the command again changes that endpoint. */
export async function askServer(known: Record<string, { url?: string }>): Promise<Server> {
  const choices = SERVERS.map(([label, value]) => ({ label, description: value.url, value }));
  const { api, name: usual, url: value } = await choose(title, choices, '');
  const example = api === 'azure' ? AZURE_ADDRESS : value || 'http://localhost:8080/v1';
  const typed = await askText({
    title,
    value,
    prompt: `The address of its API${api === 'azure' ? ": the resource's endpoint, or a deployment's target URI" : ''}`,
    placeHolder: example,
    validateInput: (text) => (baseUrlOf(text) ? undefined : `Give an address such as ${example}, with no key in it.`),
  });
  const url = answered(baseUrlOf(typed));
  const isTaken = (name: string): boolean => Object.hasOwn(known, name);
  const problemWith = (name: string): string | undefined =>
    isTaken(name) ? `${name} is the name of another endpoint.` : endpointName.safeParse(name).error?.issues[0]?.message;
  const name =
    Object.keys(known).find((other) => baseUrlOf(known[other]?.url ?? '') === url) ??
    (isTaken(usual) || !usual
      ? await askText({
          title,
          prompt: 'A name for it. Its models are written name/model.',
          validateInput: (text) => problemWith(text.trim()),
        })
      : usual);
  return { name: name.trim(), api, url };
}

export interface Key {
  key?: string;
  keyVariable?: string;
}

/** People paste a key with quotes, or with the word before it in a header. An empty answer keeps the `present` one. */
export async function askKey(url: string, present: Key): Promise<Key> {
  const read = (text: string): Key => {
    if (!text.trim()) return present;
    const bare = text
      .trim()
      .replace(/^["']|["']$/g, '')
      .replace(/^Bearer\s+/i, '');
    const [, keyVariable] = /^\$\{?(\w+)\}?$/.exec(bare) ?? [];
    return { key: (keyVariable ? process.env[keyVariable]?.trim() : bare) || undefined, keyVariable };
  };
  function validateInput(text: string): string | undefined {
    const { key, keyVariable } = read(text);
    if (keyVariable && !key) return `The editor was started without ${keyVariable}.`;
    return /[^!-~]/.test(key ?? '') ? 'A key has no spaces or special characters. Copy it again.' : undefined;
  }
  const { protocol, hostname } = new URL(url);
  const isExposed = protocol === 'http:' && !['localhost', '127.0.0.1', '[::1]'].includes(hostname);
  const ifEmpty = (present.key ?? present.keyVariable) ? 'to keep the one that it has' : 'if it needs none';
  const prompt = `Its key, or $NAME for an environment variable that holds it. Leave this empty ${ifEmpty}.${isExposed ? ' This address is not encrypted.' : ''}`;
  return read(await askText({ title, prompt, password: true, validateInput }));
}

/** The ids in `had` are in the settings. They are offered, and ticked, whether or not the server lists them. */
export async function askModels({ api }: Server, offered: ListedModel[], had: string[]): Promise<ListedModel[]> {
  const unlisted = (ids: string[]): ListedModel[] =>
    ids.filter((id) => !offered.some((model) => model.id === id)).map((id) => ({ id, traits: {} }));
  if (offered.length === 0) {
    const idsIn = (text: string): string[] => [...new Set(text.split(/[\s,]+/).filter(Boolean))];
    const what = api === 'azure' ? 'The name of a deployment' : 'The server lists no model. Give the id of one';
    const typed = await askText({
      title,
      value: had.join(', '),
      prompt: `${what}, or several with commas between them.`,
      validateInput: (text) => (idsIn(text).length > 0 ? undefined : 'Give at least one.'),
    });
    return unlisted(idsIn(typed));
  }
  const listed = [...offered, ...unlisted(had)];
  if (listed.length === 1) return listed;
  const items = listed.map((model) => ({
    label: inWidget(model.id),
    description: inWidget(model.traits.name ?? ''),
    picked: had.includes(model.id),
    model,
  }));
  const options = {
    title,
    placeHolder: 'Choose the models that teams may use',
    matchOnDescription: true,
    ignoreFocusOut: true,
  };
  const picked = await vscode.window.showQuickPick(items, { ...options, canPickMany: true });
  return answered(picked?.length ? picked : undefined).map(({ model }) => model);
}

/** As people write it: `128000`, `128,000` or `128k`. */
function tokensIn(text: string): number | undefined {
  const [, digits = '', unit = ''] = /^(\d+|\d{1,3}(?:[,. _]\d{3})+)\s*([km]?)$/i.exec(text.trim()) ?? [];
  const tokens = Number(digits.replace(/\D/g, '')) * 1000 ** ['', 'k', 'm'].indexOf(unit.toLowerCase());
  return tokens >= 1000 ? tokens : undefined;
}

export async function askContext({ name }: Server, id: string): Promise<number> {
  const warning = name === 'ollama' ? ' Ollama drops what does not fit, without a word.' : '';
  const text = await askText({
    title,
    prompt: inWidget(`How many tokens of context does ${id} have on this server?${warning}`),
    placeHolder: '32k',
    validateInput: (typed) => (tokensIn(typed) ? undefined : 'Give a number of tokens, such as 32768 or 128k.'),
  });
  return answered(tokensIn(text));
}
