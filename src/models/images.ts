import type { PromptImage, PromptMessage } from './port';

/** About what providers charge for a large image, which they scale down. */
export const TOKENS_PER_IMAGE = 1600;

export const imagesIn = (messages: PromptMessage[]): PromptImage[] =>
  messages.flatMap((message) => (message.role === 'user' ? (message.images ?? []) : []));

export const loadedImagesOf = (message: PromptMessage): { mediaType: string; data: string }[] =>
  imagesIn([message]).flatMap(({ file, data }) =>
    data === undefined ? [] : { mediaType: `image/${file.slice(file.lastIndexOf('.') + 1)}`, data },
  );
