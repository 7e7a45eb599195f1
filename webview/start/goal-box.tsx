// The box for the goal. It completes `#path`, takes pasted images, and Enter starts the team.
import type { RefObject, VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { StartParts } from '../../src/view-messages/start';
import { CompletingBox, type Completion } from '../completing-box';
import { Icon } from '../controls';
import { attachImages } from './attachments';
import { post } from './use-form';

interface Props {
  box: RefObject<HTMLTextAreaElement | null>;
  goal: string;
  files: StartParts['files'] | undefined;
  isBusy: boolean;
  onChange: (goal: string) => void;
  onStart: () => void;
}

const completionOf = (path: string): Completion => ({
  text: /\s/.test(path) ? `#"${path}" ` : `#${path} `,
  label: path,
  row: (
    <>
      <Icon name="file" />
      <span class="clipped">{path}</span>
    </>
  ),
});

/** Cells copied from a spreadsheet arrive as text and as a picture. The user means the text. */
function attachPastedImages(event: ClipboardEvent): void {
  const { clipboardData: data } = event;
  if (data && !data.getData('text/plain') && attachImages(data)) event.preventDefault();
}

export function GoalBox({ box, goal, files, isBusy, onChange, onStart }: Props): VNode {
  const [caret = 0, setCaret] = useState<number>();
  const query = /(?<![^\s(])#([^\s#"]*)$/.exec(goal.slice(0, caret))?.[1];
  // The last list of files is filtered until the next arrives. A bare number probably names an issue, not a file.
  const paths =
    query === undefined || /^\d+$/.test(query)
      ? []
      : (files ?? []).filter((path) => path.toLowerCase().includes(query.toLowerCase()));
  useLayoutEffect(() => {
    if (query !== undefined) post({ type: 'start/find-files', query });
  }, [query]);

  return (
    <div class="goal-box">
      <CompletingBox
        box={box}
        attributes={{
          value: goal,
          readOnly: isBusy,
          placeholder: 'What should the team do? Type # to name a file.',
          'aria-label': 'Goal',
          onPaste: attachPastedImages,
        }}
        list={{ id: 'paths', label: 'Files', completions: paths.map(completionOf) }}
        word={{ from: goal.lastIndexOf('#', caret - 1), to: caret }}
        keys={{ Enter: onStart }}
        onChange={onChange}
        onCaret={setCaret}
      />
    </div>
  );
}
