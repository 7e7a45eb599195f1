// The only module that knows the webview toolkit, which is no longer maintained and can be replaced here.
import {
  Checkbox as CheckboxElement,
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
} from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren } from 'preact';

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeCheckbox());

export const Button = (props: {
  appearance?: 'primary' | 'secondary';
  disabled?: boolean;
  title?: string;
  onClick: () => void;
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
