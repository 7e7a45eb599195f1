// Implements the `Models` port with `vscode.lm`.
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import * as z from 'zod';
import { parseJson } from '../../hosts/agent/parse-json';
import { billingNote, isCutReply, isSilentVendor, statusIn } from '../../models/copilot';
import { kindOfFailure } from '../../models/failures';
import { loadedImagesOf } from '../../models/images';
import {
  ModelError,
  type ModelInfo,
  type ModelRequest,
  type Models,
  type PromptMessage,
  type ReplyPart,
} from '../../models/port';
import { messageOf } from '../../team/model/refusal';
import { tokenOf } from './cancellation';

/** Providers register their models some seconds after the window has opened. */
const MODEL_ARRIVAL_MS = 30_000;
/** `onDidChangeChatModels` does not fire for every model that arrives. */
const LOOK_AGAIN_MS = 500;

export const refOf = ({ vendor, id }: vscode.LanguageModelChat): string => `${vendor}/${id}`;

function infoOf(model: vscode.LanguageModelChat): ModelInfo {
  const { vendor: provider, id, name, family, maxInputTokens } = model;
  // The stable API has no option for a thinking level.
  return { ref: refOf(model), provider, id, name, family, maxInputTokens, thinkingLevels: [] };
}

function toEditorMessage(message: PromptMessage): vscode.LanguageModelChatMessage {
  switch (message.role) {
    case 'user':
      return vscode.LanguageModelChatMessage.User([
        new vscode.LanguageModelTextPart(message.text),
        ...loadedImagesOf(message).map(({ mediaType, data }) =>
          vscode.LanguageModelDataPart.image(Buffer.from(data, 'base64'), mediaType),
        ),
      ]);
    case 'assistant':
      return vscode.LanguageModelChatMessage.Assistant([
        ...(message.text.trim() ? [new vscode.LanguageModelTextPart(message.text)] : []),
        ...message.calls.map(
          ({ id, name, input }) =>
            new vscode.LanguageModelToolCallPart(id, name, typeof input === 'object' && input ? input : {}),
        ),
      ]);
    case 'results':
      return vscode.LanguageModelChatMessage.User(
        message.results.map(
          ({ call, output }) =>
            new vscode.LanguageModelToolResultPart(call, [new vscode.LanguageModelTextPart(output)]),
        ),
      );
  }
}

/** By `LanguageModelError.code`, or by the name of the plain errors that Copilot throws. */
const ERROR_KINDS: Partial<Record<string, ModelError['kind']>> = {
  NoPermissions: 'consent',
  NotFound: 'missing',
  Blocked: 'rate-limit',
  ChatRateLimited: 'rate-limit',
  ChatQuotaExceeded: 'quota',
};

function classify(error: unknown): ModelError {
  const byCode = error instanceof vscode.LanguageModelError ? ERROR_KINDS[error.code] : undefined;
  const byName = error instanceof Error ? ERROR_KINDS[error.name] : undefined;
  const message = messageOf(error);
  return new ModelError(byCode ?? byName ?? kindOfFailure(message), message, 0, statusIn(message));
}

/** The stable API has no field for usage. Copilot, and providers that follow it, end a reply with this. */
const USAGE_MIME_TYPE = 'usage';
const reportedUsage = z.object({ prompt_tokens: z.int().positive(), completion_tokens: z.int().nonnegative() });

function toReplyPart(part: unknown): ReplyPart {
  if (part instanceof vscode.LanguageModelTextPart) return { kind: 'text', text: part.value };
  if (part instanceof vscode.LanguageModelToolCallPart) return { kind: 'call', name: part.name, input: part.input };
  const isUsage = part instanceof vscode.LanguageModelDataPart && part.mimeType === USAGE_MIME_TYPE;
  const reported = isUsage && parseJson(reportedUsage, new TextDecoder().decode(part.data));
  if (!reported) return { kind: 'other' };
  return { kind: 'usage', usage: { input: reported.prompt_tokens, output: reported.completion_tokens } };
}

async function* stream(
  model: vscode.LanguageModelChat,
  { messages, tools }: ModelRequest,
  signal: AbortSignal,
): AsyncIterable<ReplyPart> {
  const { token, release } = tokenOf(signal);
  try {
    // The editor shows this when it asks for the user's consent, before the first request goes out.
    const justification = `Muster runs the members of your team on this model.${billingNote(refOf(model))}`;
    const options = { tools, justification };
    const response = await model.sendRequest(messages.map(toEditorMessage), options, token);
    for await (const part of response.stream) yield toReplyPart(part);
    // A request that ends in any other way is aborted, so the token has to stay connected until then.
    release();
  } catch (error) {
    if (!isCutReply(messageOf(error))) throw classify(error);
    release();
    yield { kind: 'cut' };
  }
}

export const languageModels: Models = {
  list: async () => (await vscode.lm.selectChatModels()).filter(({ vendor }) => !isSilentVendor(vendor)).map(infoOf),

  async open(ref, signal) {
    const [vendor = '', id] = ref.split(/\/(.*)/);
    if (isSilentVendor(vendor)) throw new ModelError('refused', 'Copilot lists it only for its own agents');
    for (let waited = 0; ; waited += LOOK_AGAIN_MS) {
      const [model] = await vscode.lm.selectChatModels({ vendor, id });
      if (model) return { info: infoOf(model), stream: (request, cancel) => stream(model, request, cancel) };
      if (waited >= MODEL_ARRIVAL_MS) throw new ModelError('missing', `${ref} is not available`);
      await setTimeout(LOOK_AGAIN_MS, undefined, { signal });
    }
  },
};
