// What "Add Model Endpoint" asks.
import * as vscode from 'vscode';
import { baseUrlOf, endpointName, type Endpoint } from '../../models/endpoints/endpoint';
import type { ListedModel } from '../../models/endpoints/listing';
import { inWidget } from '../../presentation/plain';
import { answered, askText, choose } from './dialogs';

export const title = 'Add Model Endpoint';

type Server = Pick<Endpoint, 'api' | 'url'> & { name: string };

const SERVERS: [label: string, server: Server][] = [
  ['Anthropic', { name: 'anthropic', api: 'anthropic', url: 'https://api.anthropic.com/v1' }],
  ['OpenAI', { name: 'openai', api: 'openai', url: 'https://api.openai.com/v1' }],
  ['OpenRouter', { name: 'openrouter', api: 'openai', url: 'https://openrouter.ai/api/v1' }],
  ['Ollama', { name: 'ollama', api: 'openai', url: 'http://localhost:11434/v1' }],
  ['llama.cpp', { name: 'llama', api: 'openai', url: 'http://localhost:8080/v1' }],
  ['Another OpenAI-compatible server', { name: 'custom', api: 'openai', url: '' }],
];

/** An address that is known keeps its name, so running the command again replaces its key and its models. */
export async function askServer(known: Record<string, Endpoint>): Promise<Server> {
  const choices = SERVERS.map(([label, value]) => ({ label, description: value.url, value }));
  const { api, name: usual, url: value } = await choose(title, choices, '');
  const typed = await askText({
    title,
    value,
    prompt: 'The address of its API',
    validateInput: (text) =>
      baseUrlOf(text) ? undefined : 'Give an address such as http://localhost:8080/v1, with no key in it.',
  });
  const url = answered(baseUrlOf(typed));
  const isTaken = (name: string): boolean => Object.hasOwn(known, name);
  const problemWith = (name: string): string | undefined =>
    isTaken(name) ? `${name} is the name of another endpoint.` : endpointName.safeParse(name).error?.issues[0]?.message;
  const name =
    Object.keys(known).find((other) => known[other]?.url === url) ??
    (isTaken(usual) || !value
      ? await askText({
          title,
          prompt: 'A name for it. Its models are written name/model.',
          validateInput: (text) => problemWith(text.trim()),
        })
      : usual);
  return { name: name.trim(), api, url };
}

/** People paste a key with quotes, or with the word before it in a header. */
export async function askKey(url: string): Promise<{ key?: string; keyVariable?: string }> {
  const read = (text: string): { key?: string; keyVariable?: string } => {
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
  const prompt = `Its key, or $NAME for an environment variable that holds it. Leave this empty if it needs none.${isExposed ? ' This address is not encrypted.' : ''}`;
  return read(await askText({ title, prompt, password: true, validateInput }));
}

export async function askModels(listed: ListedModel[], had: string[]): Promise<ListedModel[]> {
  if (listed.length === 1) return listed;
  if (listed.length === 0) {
    const validateInput = (text: string): string | undefined => (text.trim() ? undefined : 'Give the id of a model.');
    const id = await askText({ title, prompt: 'The server lists no model. Give the id of one.', validateInput });
    return [{ id: id.trim(), traits: {} }];
  }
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

export async function askContext(id: string): Promise<number> {
  const text = await askText({
    title,
    prompt: inWidget(
      `How many tokens of context does ${id} have on this server? Ollama drops what does not fit, without a word.`,
    ),
    placeHolder: '32k',
    validateInput: (typed) => (tokensIn(typed) ? undefined : 'Give a number of tokens, such as 32768 or 128k.'),
  });
  return answered(tokensIn(text));
}
