// The box to write in. It completes `@name`, and Enter sends.
import type { RefObject, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Person } from '../../src/view-messages/page';
import { CompletingBox, type Completion } from '../completing-box';
import { Name } from '../controls';
import { completions, spelling, type Draft } from './draft';

interface Props {
  box: RefObject<HTMLTextAreaElement | null>;
  members: Person[];
  draft: Draft;
  label: string;
  onChange: (change: Partial<Draft>) => void;
  onSend: () => void;
}

export function MessageBox({ box, members, draft: { content }, label, onChange, onSend }: Props): VNode {
  const [caret = 0, setCaret] = useState<number>();
  const names = members.map(({ name }) => name);
  const { from, fitting } = completions(content, caret, names);
  const completionOf = (name: string): Completion => ({
    text: `@${spelling(name)} `,
    label: spelling(name),
    row: <Name person={members.find((member) => member.name === name) ?? { name: spelling(name) }} />,
  });

  return (
    <div class="message-box">
      <CompletingBox
        box={box}
        attributes={{ class: 'field', value: content, placeholder: `${label}, or @name`, 'aria-label': label }}
        list={{ id: 'names', label: 'Members', completions: fitting.map(completionOf) }}
        word={{ from, to: caret }}
        keys={{ Enter: onSend, Escape: () => onChange({ replyTo: undefined }) }}
        onChange={(text) => onChange({ content: text })}
        onCaret={setCaret}
      />
    </div>
  );
}
