// Sends images to a model. There is no way to know beforehand whether a model accepts them, so if it refuses, the
// request is repeated without them.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { TeamForMembers } from '../../engine/ports/team-for-members';
import { imagesIn } from '../../models/images';
import { ModelError, type Model, type ModelRequest, type PromptMessage } from '../../models/port';
import type { Change } from '../../team/model/change';
import type { Member } from '../../team/model/state';
import { excerpt } from '../../team/model/text';
import { defuse } from '../briefing/mail-text';

/** The limits for one request. The oldest images are left out first. */
const MAX_IMAGES = 20;
const MAX_DATA_CHARS = 18_000_000;

/** The caption names the images, because some providers drop an image without an error. */
export const imageCaption = (what: string, images: { name: string }[]): string =>
  defuse(
    `${what}: ${images.map(({ name }) => name).join(', ')}. If you cannot see an image, say so, and do not guess.`,
  );

/**
 * Shows a member the goal's images that are not in its context, for example after a compaction. Subagents do not get
 * them.
 */
export function showGoalImages(change: Change, { name: member, profile, context }: Member): void {
  const { goals, edition } = change.state;
  const attached = goals.at(-1)?.attachments.flatMap(({ image }) => image ?? []) ?? [];
  if (profile.parent !== undefined || attached.length === 0) return;
  const shown = context.flatMap((entry) => (entry.kind === 'briefing' ? (entry.images ?? []) : []));
  const images = attached.filter(({ file }) => !shown.some((one) => one.file === file));
  if (images.length > 0)
    change.emit({
      type: 'briefed',
      member,
      text: imageCaption("The images of the user's goal", images),
      images,
      edition,
    });
}

const isAboutImages = (error: unknown): error is ModelError =>
  error instanceof ModelError &&
  (/image|vision|multi-?modal/i.test(error.message) ||
    (error.kind !== 'overflow' && error.kind !== 'quota' && [400, 415, 422].includes(error.status ?? 0)));

/** For each team, by model and file: `true` if the model has taken the image, or else the words that it refused it with. */
const answers = new WeakMap<TeamForMembers, Map<string, true | string>>();

const filesIn = ({ messages }: ModelRequest): string[] => imagesIn(messages).map(({ file }) => file);

/** Loads each image's data, or replaces the image with a note that says why it is missing. */
async function withData(
  request: ModelRequest,
  folder: string,
  refusalOf: (file: string) => string | undefined,
): Promise<ModelRequest> {
  const room = { images: MAX_IMAGES, chars: MAX_DATA_CHARS };
  async function load(file: string): Promise<{ data: string } | { why: string }> {
    const refusal = refusalOf(file);
    if (refusal !== undefined) return { why: `your model does not take it (${refusal})` };
    const tooOld = { why: 'newer images have taken its place' };
    if (--room.images < 0) return tooOld;
    const data = await readFile(join(folder, file), 'base64').catch(() => undefined);
    if (data === undefined) return { why: 'its file is gone' };
    return (room.chars -= data.length) < 0 ? tooOld : { data };
  }
  const messages: PromptMessage[] = [];
  for (const message of request.messages.toReversed()) {
    if (message.role !== 'user' || !message.images) {
      messages.push(message);
      continue;
    }
    const sent = { ...message, images: message.images.slice(0, 0) };
    for (const image of message.images) {
      const loaded = await load(image.file);
      if ('data' in loaded) sent.images.push({ ...image, ...loaded });
      else sent.text += defuse(`\n[You are not shown ${image.name}, because ${loaded.why}.]`);
    }
    messages.push(sent);
  }
  return { ...request, messages: messages.reverse() };
}

export function showingImages(model: Model, team: TeamForMembers): Model {
  const known = answers.get(team) ?? new Map<string, true | string>();
  answers.set(team, known);
  const keyOf = (file: string): string => `${model.info.ref} ${file}`;

  const stream: Model['stream'] = async function* (request, ...rest) {
    // The model's presumed answer for the images that it has not been sent before. It is recorded only once a reply has
    // begun.
    let answer: true | string = true;
    for (;;) {
      const presumed: true | string = answer;
      const sent = await withData(request, team.imageFolder, (file) => {
        const said = known.get(keyOf(file)) ?? presumed;
        return said === true ? undefined : said;
      });
      const untried = filesIn(presumed === true ? sent : request).filter((file) => !known.has(keyOf(file)));
      try {
        for await (const part of model.stream(sent, ...rest)) {
          for (const file of untried.splice(0)) known.set(keyOf(file), presumed);
          yield part;
        }
        return;
      } catch (error) {
        if (untried.length === 0 || presumed !== true || !isAboutImages(error)) throw error;
        answer = excerpt(error.message, 200);
      }
    }
  };
  return {
    info: model.info,
    stream: (request, ...rest) =>
      filesIn(request).length > 0 ? stream(request, ...rest) : model.stream(request, ...rest),
  };
}
