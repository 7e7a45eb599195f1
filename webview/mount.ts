import { render, type VNode } from 'preact';

/** The same stop of `ArrowKeys`, drawn elsewhere. */
function twinOf({ dataset: { stop } }: HTMLElement): HTMLElement | null {
  return stop === undefined ? null : document.querySelector(`[data-stop="${CSS.escape(stop)}"]`);
}

const firstStop = (): HTMLElement | null =>
  document.querySelector<HTMLElement>('[data-first-stop]') ?? document.querySelector('main[tabindex]');

/**
 * The focus comes back to where it was after a picker or a dialog of the editor's has had it. If that element has left
 * the page, it goes to the nearest part around it that can take it, or else to the one marked `data-first-stop`.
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
  // A click or a key that brings the focus back chooses its own element, just after this event.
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
