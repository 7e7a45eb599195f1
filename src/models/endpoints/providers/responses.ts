// The Responses API, which OpenAI and Azure share.
import type { LanguageModel } from 'ai';
import { effortOf, mapReplies, type Call, type SentReply, type Setup } from './provider';

const isReasoning = ({ type }: { type: string }): boolean => type === 'reasoning';

/**
 * The provider is told to store nothing, so reasoning can be sent back only in its encrypted form. The package asks for
 * that form when the id is a reasoning model's. A deployment's name does not show this, so it is inferred from the
 * settings or from earlier replies.
 */
export function responsesCall(name: string, model: LanguageModel, setup: Setup): Call {
  const reasons =
    Boolean(setup.model.thinkingLevels?.length) ||
    setup.messages.some((message) => message.role === 'assistant' && message.content.some(isReasoning));
  const isSendable = (part: SentReply['content'][number]): boolean =>
    part.type !== 'reasoning' || Boolean(part.providerOptions?.[name]?.reasoningEncryptedContent);
  return {
    model,
    providerOptions: {
      [name]: { store: false, reasoningEffort: effortOf(setup.thinking), forceReasoning: reasons || undefined },
    },
    messages: mapReplies(setup.messages, (reply) => ({ ...reply, content: reply.content.filter(isSendable) })),
    isResponses: true,
  };
}
