// Offers scripted models through `vscode.lm`, so that Muster reaches them exactly as it reaches real ones.
import * as vscode from 'vscode';

const { Assistant, User } = vscode.LanguageModelChatMessageRole;

/** Throws on what a real provider would refuse and the port's shapes cannot express; `readRequest` checks the rest. */
function toPromptMessage({ role, content }) {
  const partsOfType = (type) => content.filter((part) => part instanceof type);
  const textOf = (parts) => parts.map(({ value }) => value).join('');
  const text = textOf(partsOfType(vscode.LanguageModelTextPart));
  const calls = partsOfType(vscode.LanguageModelToolCallPart);
  const results = partsOfType(vscode.LanguageModelToolResultPart);

  if (role === Assistant && results.length === 0)
    return { role: 'assistant', text, calls: calls.map(({ callId, name, input }) => ({ id: callId, name, input })) };
  if (role !== User || calls.length > 0)
    throw new Error('Invalid request: there is no system role, the assistant makes calls and the user answers them');
  const images = partsOfType(vscode.LanguageModelDataPart).map(({ mimeType, data }) => ({
    mimeType,
    data: Buffer.from(data).toString('base64'),
  }));
  if (results.length === 0) return { role: 'user', text, ...(images.length > 0 && { images }) };
  if (results.length < content.length) throw new Error('Invalid request: tool results come with nothing else');
  return { role: 'results', results: results.map((part) => ({ call: part.callId, output: textOf(part.content) })) };
}

const describeModel = ({ id, name = id, ...rest }, index) => ({
  id,
  name: /scripted/i.test(name) ? name : `${name} (scripted)`,
  family: id,
  version: '1',
  detail: 'Scripted',
  tooltip: 'A fixed script, not a language model. It needs no account and costs nothing.',
  maxInputTokens: 128_000,
  maxOutputTokens: 8000,
  capabilities: { toolCalling: true },
  // Proposed fields, which let Chat work where nobody is signed in.
  isDefault: index === 0,
  isUserSelectable: true,
  ...rest,
});

/**
 * `answer(read, report, signal)` gets the request from `read()`, in the shapes of the model port,
 * and passes each part of its reply to `report`. No model is on offer until `offer` is called.
 */
export function registerScriptedProvider(vendor, answer) {
  const changed = new vscode.EventEmitter();
  let models = [];

  const registration = vscode.lm.registerLanguageModelChatProvider(vendor, {
    onDidChangeLanguageModelChatInformation: changed.event,
    provideLanguageModelChatInformation: () => models,
    provideTokenCount: async (_model, text) => Math.ceil(JSON.stringify(text).length / 4),
    async provideLanguageModelChatResponse(model, messages, { tools = [] }, progress, token) {
      const aborter = new AbortController();
      token.onCancellationRequested(() => aborter.abort());
      // Call ids repeat from reply to reply, as some providers' do.
      let calls = 0;
      function report({ kind, text, name, input, usage }) {
        if (kind === 'text') progress.report(new vscode.LanguageModelTextPart(text));
        if (kind === 'call') progress.report(new vscode.LanguageModelToolCallPart(`call_${calls++}`, name, input));
        if (kind !== 'usage') return;
        const counts = JSON.stringify({ prompt_tokens: usage.input, completion_tokens: usage.output });
        progress.report(new vscode.LanguageModelDataPart(new TextEncoder().encode(counts), 'usage'));
      }
      const read = () => ({ model: `${vendor}/${model.id}`, messages: messages.map(toPromptMessage), tools });
      await answer(read, report, aborter.signal);
    },
  });

  return {
    /** Resolves only after the caller's own activation, so `activate` must not wait for it. */
    async offer(list) {
      models = list.map(describeModel);
      changed.fire();
      // Chat learns of a vendor's models only once somebody has asked for them.
      await vscode.lm.selectChatModels({ vendor });
    },
    dispose: () => vscode.Disposable.from(registration, changed).dispose(),
  };
}
