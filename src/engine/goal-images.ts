import { join } from 'node:path';
import type { Attachment } from '../team/model/events';
import { Refusal } from '../team/model/refusal';
import { checkImage, storeImage, type GivenImage } from '../workspace/images';
import { WorkspaceError } from '../workspace/workspace';
import type { Team } from './team';

const MAX_IMAGES = 10;

const asRefusal = (error: unknown): unknown =>
  error instanceof WorkspaceError ? new Refusal(error.code, error.message) : error;

/** Call this before storing anything, so that a refused goal leaves nothing behind. */
export function checkGoalImages(images: GivenImage[]): void {
  if (images.length > MAX_IMAGES) throw new Refusal('LIMIT', `A goal takes at most ${MAX_IMAGES} images.`);
  try {
    images.forEach(checkImage);
  } catch (error) {
    throw asRefusal(error);
  }
}

/**
 * The team must already be on disk, which a new team is after its first commit. Each attachment gives the image's path,
 * because agents and subagents open it from there.
 */
export async function attachImages({ imageFolder }: Team, images: GivenImage[]): Promise<Attachment[]> {
  const attachments: Attachment[] = [];
  for (const { name: given, bytes } of images) {
    // An attachment replaces an earlier one of its name.
    const isTaken = attachments.some(({ name }) => name === given);
    const name = isTaken ? `${given} (${attachments.length + 1})` : given;
    const image = await storeImage(imageFolder, { name, bytes }).catch((error: unknown) => {
      throw asRefusal(error);
    });
    attachments.push({ name, content: `An image, in the file ${join(imageFolder, image.file)}`, image });
  }
  return attachments;
}
