// The only module that knows the webview toolkit, which is no longer maintained and can be replaced here.
import {
  Checkbox as CheckboxElement,
  provideVSCodeDesignSystem,
  TextArea as TextAreaElement,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeTextArea,
} from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren } from 'preact';

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeCheckbox(), vsCodeTextArea());

export const Button = (props: {
  appearance?: 'primary' | 'secondary';
  disabled?: boolean;
  onClick: (event: MouseEvent) => void;
  children: ComponentChildren;
}): ComponentChildren => h<Record<string, unknown>>('vscode-button', props);

export function Checkbox({
  onChange,
  ...props
}: {
  checked: boolean;
  title: string;
  onChange: (checked: boolean) => void;
  children: ComponentChildren;
}): ComponentChildren {
  return h<Record<string, unknown>>('vscode-checkbox', {
    ...props,
    onChange({ currentTarget }: Event) {
      if (currentTarget instanceof CheckboxElement) onChange(currentTarget.checked);
    },
  });
}

interface TextAreaProps {
  value: string;
  placeholder: string;
  onInput: (value: string) => void;
  onKeyDown: (event: KeyboardEvent) => void;
}

export function TextArea({ onInput, ...props }: TextAreaProps): ComponentChildren {
  return h<Record<string, unknown>>('vscode-text-area', {
    ...props,
    rows: 2,
    'aria-label': props.placeholder,
    onInput({ currentTarget }: Event) {
      if (currentTarget instanceof TextAreaElement) onInput(currentTarget.value);
    },
  });
}
