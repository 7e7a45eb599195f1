import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { Button } from '../toolkit';
import { post, running } from './post';

/** `children` stand before its title. */
export function Start({ children }: { children: ComponentChildren }): VNode {
  useEffect(() => post({ type: 'want' }), []);
  return (
    <main class="start-page" tabIndex={-1}>
      <div class="heading">{children}</div>
      <div class="start-column">
        <h1>Start a team</h1>
        <Button onClick={running('startTeam', {})}>Start Team</Button>
      </div>
    </main>
  );
}
