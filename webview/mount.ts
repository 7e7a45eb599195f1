import { render, type VNode } from 'preact';

/** Finds the element that has replaced this one as the same `ArrowKeys` stop. */
function twinOf({ dataset: { stop } }: HTMLElement): HTMLElement | null {
  return stop === undefined ? null : document.querySelector(`[data-stop="${CSS.escape(stop)}"]`);
}

const firstStop = (): HTMLElement | null =>
  document.querySelector<HTMLElement>('[data-first-stop]') ?? document.querySelector('main[tabindex]');

/**
 * Restores the focus after one of the editor's pickers or dialogs has taken it. If the focused element is gone, the
 * focus goes to its nearest focusable ancestor, or else to the element marked `data-first-stop`.
 */
function keepFocus(): void {
  let path: HTMLElement[] = [];
  function restore(): void {
    const [last] = path;
    if (!last || !document.hasFocus() || document.activeElement !== document.body) return;
    const twin = last.isConnected ? null : twinOf(last);
    const around = path.find(
      (element) => element.isConnected && (element === last || element.hasAttribute('tabindex')),
    );
    (twin ?? around ?? firstStop())?.focus({ preventScroll: !twin });
  }
  document.addEventListener('focusin', (event) => {
    path = event.composedPath().filter((target) => target instanceof HTMLElement);
  });
  // Wait a tick, because a click or key that returns the focus picks its own element just after this event.
  window.addEventListener('focus', () => setTimeout(restore));
  new MutationObserver(() => path[0]?.isConnected === false && restore()).observe(document.body, {
    childList: true,
    subtree: true,
  });
}

export function mount(page: VNode): void {
  keepFocus();
  render(page, document.body);
}
