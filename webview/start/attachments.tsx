// A goal's attachments, and the ways to add more.
import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import type { StartParts } from '../../src/view-messages/start';
import { Icon, IconButton } from '../controls';
import { post } from './use-form';

/** Sends each file to the extension, which rejects those that are not images. Returns whether there were any files. */
export function attachImages({ files }: DataTransfer): boolean {
  for (const file of files) {
    const reader = new FileReader();
    reader.onload = () => {
      if (typeof reader.result !== 'string') return;
      post({ type: 'start/attach-image', name: file.name, base64: reader.result.replace(/^[^,]*,?/, '') });
    };
    reader.readAsDataURL(file);
  }
  return files.length > 0;
}

/** Files dragged from outside the editor come with their content. Files dragged from within it come as URIs. */
export function attachDropped(data: DataTransfer): boolean {
  if (attachImages(data)) return true;
  const uris = data.getData('text/uri-list').match(/^(file|vscode-remote):\S+/gm);
  if (uris) post({ type: 'start/attach-uris', uris });
  return uris !== null;
}

function Thumbnail({ base64 }: { base64: string }): VNode {
  const address = useMemo(
    () => URL.createObjectURL(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))])),
    [base64],
  );
  useEffect(() => () => URL.revokeObjectURL(address), [address]);
  return <img src={address} alt="" />;
}

export function Attachments({
  all,
  onRemoved,
}: {
  all: StartParts['attachments'];
  onRemoved: () => void;
}): VNode | null {
  if (all.length === 0) return null;
  return (
    <ul class="attachments" aria-label="Attachments">
      {all.map(({ id, name, kind, image }) => (
        <li key={id} title={name}>
          {image ? <Thumbnail base64={image} /> : <Icon name={kind === 'problems' ? 'warning' : 'file'} />}
          <span class="clipped">{name}</span>
          <IconButton
            icon="close"
            label={`Remove ${name}`}
            onClick={() => {
              post({ type: 'start/detach', id });
              onRemoved();
            }}
          />
        </li>
      ))}
    </ul>
  );
}

export function AttachButtons({ selection, problems = 0 }: Partial<StartParts['attachable']>): VNode {
  const button = (what: 'file' | 'selection' | 'problems', icon: string, text: string, title: string): VNode => (
    <button class="attach" title={title} aria-label={title} onClick={() => post({ type: 'start/attach', what })}>
      <Icon name={icon} />
      <span>{text}</span>
    </button>
  );
  return (
    <div class="attach-buttons">
      {button('file', 'attach', 'Attach', 'Attach a file or an image')}
      {selection !== undefined && button('selection', 'selection', 'Selection', `Attach the selection, ${selection}`)}
      {problems > 0 && button('problems', 'warning', `Problems (${problems})`, `Attach the problems (${problems})`)}
    </div>
  );
}
