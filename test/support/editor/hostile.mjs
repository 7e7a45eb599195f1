/** A text with everything that a page could mistake for markup or code. */
export const HOSTILE =
  '**bold** <img src=x onerror=alert(1)> <script>alert(2)</script> ![p](https://example.invalid/p.png) ' +
  '[run](command:workbench.action.quit) [js](javascript:alert(3)) $(bug) \x1b]0;title\x07 \u202egnp.exe &#x202e; שלום עולם';

export const LONG_LINE = 'x'.repeat(256 * 1024);

/** Finds what a page would contain if it had treated any of that text as markup. */
export const signsOfMarkup = (page) =>
  page
    .locator('body')
    .evaluate((body) => [
      ...[...body.querySelectorAll('img, script:not([src]), a[href]:not([href^="https://"])')].map(
        (one) => one.outerHTML,
      ),
      ...(body.textContent.match(/[^\P{Cc}\n\t]|\u202e/gu) ?? []),
    ]);
