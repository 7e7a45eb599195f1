import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { StartForm } from '../start/form';
import { post } from './post';

/** `children` are shown before the title. */
export function Start({ children }: { children: ComponentChildren }): VNode {
  useEffect(() => post({ type: 'want' }), []);
  return (
    <main class="start-page" tabIndex={-1}>
      <div class="start-column">
        <div class="start-title">
          {children}
          <h1>Start a team</h1>
        </div>
        <StartForm />
      </div>
    </main>
  );
}
