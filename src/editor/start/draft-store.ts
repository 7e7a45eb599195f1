// Stores the draft of a goal, so that it survives closing the page or the window. Attachments can be large, so they go
// in a file.
import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type * as vscode from 'vscode';
import * as z from 'zod';
import { baseUrlOf } from '../../models/endpoints/endpoint';
import { visible } from '../../presentation/plain';
import type { Attachment } from '../../team/model/events';
import { draft as draftSchema, type Draft, type StartParts } from '../../view-messages/start';
import { checkImage, type GivenImage } from '../../workspace/images';
import { replaceFile } from '../../workspace/replace-file';
import { PROBLEMS } from '../chat/attachments';

const KEY = 'muster.draft';
const EMPTY: Draft = { goal: '', isAddingModel: false };

/** An image's `content` is in base64. */
const stored = z.array(z.object({ id: z.string(), name: z.string(), content: z.string(), isImage: z.boolean() }));
type Stored = z.infer<typeof stored>;

/** Users often paste an address that has a key in it, and the key must not be stored. */
function withoutKey({ endpoint, ...rest }: Draft): Draft {
  if (!endpoint || !/[?@]/.test(endpoint.url)) return { ...rest, endpoint };
  return { ...rest, endpoint: { ...endpoint, url: baseUrlOf(endpoint.url) ?? '' } };
}

export class DraftStore {
  draft: Draft;
  private written: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly memento: vscode.Memento,
    private readonly file: string | undefined,
    private held: Stored,
  ) {
    this.draft = draftSchema.safeParse(memento.get(KEY)).data ?? EMPTY;
  }

  static async open({ workspaceState, storageUri }: vscode.ExtensionContext): Promise<DraftStore> {
    const file = storageUri && join(storageUri.fsPath, 'draft-attachments.json');
    const read = async (path: string) => stored.parse(JSON.parse(await readFile(path, 'utf8')));
    return new DraftStore(workspaceState, file, file ? await read(file).catch(() => []) : []);
  }

  get shown(): StartParts['attachments'] {
    return this.held.map(({ id, name, content, isImage }) =>
      isImage
        ? { id, name: visible(name), kind: 'image', image: content }
        : { id, name: visible(name), kind: name.startsWith(PROBLEMS) ? 'problems' : 'text' },
    );
  }

  get attached(): (Attachment | GivenImage)[] {
    return this.held.map(({ name, content, isImage }) =>
      isImage ? { name, bytes: Buffer.from(content, 'base64') } : { name, content },
    );
  }

  async edit(change: Partial<Draft>): Promise<void> {
    this.draft = { ...this.draft, ...change };
    await this.memento.update(KEY, withoutKey(this.draft));
  }

  /**
   * A text attachment replaces an earlier one with the same name. Pasted images all share one name, so images are
   * compared by content.
   */
  attach(one: Attachment | GivenImage): Promise<void> {
    const isImage = 'bytes' in one;
    if (isImage) checkImage(one);
    const content = isImage ? Buffer.from(one.bytes).toString('base64') : one.content;
    const others = this.held.filter((other) => (isImage ? other.content !== content : other.name !== one.name));
    return this.hold([...others, { id: randomUUID(), name: one.name, content, isImage }]);
  }

  detach(id: string): Promise<void> {
    return this.hold(this.held.filter((one) => one.id !== id));
  }

  /** The values in `kept` carry over to the next goal. */
  async clear(kept: Partial<Draft>): Promise<void> {
    this.draft = EMPTY;
    await Promise.all([this.edit(kept), this.hold([])]);
  }

  private async hold(all: Stored): Promise<void> {
    const { file } = this;
    this.held = all;
    if (!file) return;
    const write = (): Promise<unknown> => replaceFile(file, Buffer.from(JSON.stringify(this.held)));
    await (this.written = this.written.then(write, write));
  }
}
