// A control with its label and its hint.
import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { Icon } from '../controls';

interface Common {
  label: string;
  value: string;
  hint?: ComponentChildren;
  /** A link under the control. */
  link?: ComponentChildren;
  /** How many of the grid's columns it takes. */
  span?: 2 | 3 | 4 | 6;
  onChange: (value: string) => void;
}

function Labelled({
  id,
  label,
  hint,
  link,
  span = 2,
  children,
}: Omit<Common, 'value' | 'onChange'> & LabelledParts): VNode {
  return (
    <div class={`labelled span-${span}`}>
      <label for={id}>{label}</label>
      {children}
      {link}
      {hint && (
        <p id={`${id}-hint`} class="start-hint">
          {hint}
        </p>
      )}
    </div>
  );
}

interface LabelledParts {
  id: string;
  children: ComponentChildren;
}

export function TextField(
  props: Common & {
    placeholder?: string;
    kind?: 'code' | 'secret';
    isFixed?: boolean;
    suggestions?: string[];
    onEnter?: () => void;
  },
): VNode {
  const { value, hint, placeholder, kind, isFixed, suggestions, onChange, onEnter } = props;
  const id = useId();
  return (
    <Labelled {...props} id={id}>
      <input
        id={id}
        class={kind === 'code' ? 'field code' : 'field'}
        {...(kind === 'secret' ? { type: 'password' } : { type: 'text', list: suggestions && `${id}-list` })}
        value={value}
        placeholder={placeholder}
        readOnly={isFixed}
        spellcheck={false}
        autocomplete="off"
        aria-describedby={hint ? `${id}-hint` : undefined}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
        onKeyDown={({ key, isComposing }) => key === 'Enter' && !isComposing && onEnter?.()}
      />
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
    </Labelled>
  );
}

export function SelectField(props: Common & { isFixed?: boolean; children: ComponentChildren }): VNode {
  const { value, hint, isFixed, onChange, children } = props;
  const id = useId();
  return (
    <Labelled {...props} id={id}>
      <select
        id={id}
        value={value}
        disabled={isFixed}
        aria-describedby={hint ? `${id}-hint` : undefined}
        onChange={({ currentTarget }) => onChange(currentTarget.value)}
      >
        {children}
      </select>
    </Labelled>
  );
}

/** What is under way, or why it did not work. Both parts are always there, so that a screen reader hears them change. */
export const Status = ({
  doing,
  problem,
  isQuestion,
}: {
  doing?: string;
  problem?: string;
  isQuestion?: boolean;
}): VNode => (
  <div class="start-status">
    <p role="status" class="muted">
      {doing && `${doing}…`}
    </p>
    <div role="alert">
      {problem && (
        <p class={isQuestion ? 'problem question' : 'problem'}>
          <Icon name={isQuestion ? 'warning' : 'error'} />
          <span>{problem}</span>
        </p>
      )}
    </div>
  </div>
);
