import { render, type VNode } from 'preact';

/** When what has the focus leaves the page, the focus goes to the nearest part around it that can take it. */
function keepFocus(): void {
  let path: HTMLElement[] = [];
  document.addEventListener('focusin', (event) => {
    path = event.composedPath().filter((target) => target instanceof HTMLElement);
  });
  new MutationObserver(() => {
    if (!document.hasFocus() || document.activeElement !== document.body || path[0]?.isConnected !== false) return;
    const around = path.find((element) => element.isConnected && element.hasAttribute('tabindex'));
    (around ?? document.querySelector<HTMLElement>('main[tabindex]'))?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}

export function mount(page: VNode): void {
  keepFocus();
  render(page, document.body);
}
