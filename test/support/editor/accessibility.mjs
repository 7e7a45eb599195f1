// What holds for every page of Muster's, in any theme and at any width.
import axe from 'axe-core';

/** By the class that the editor gives a page's body. */
export const THEMES = {
  'Dark Modern': 'vscode-dark',
  'Light Modern': 'vscode-light',
  'Default High Contrast': 'vscode-high-contrast',
  'Default High Contrast Light': 'vscode-high-contrast-light',
};

export async function useTheme(editor, theme, pages) {
  await editor.configure('workbench.colorTheme', theme);
  for (const page of pages) await page.locator(`body[data-vscode-theme-kind="${THEMES[theme]}"]`).waitFor();
}

/**
 * Runs in the page. A page is transparent over the editor's own background. axe cannot see that background from inside
 * the page, and would assume that it is white.
 */
async function findViolations({ document, axe }, { background, rules }) {
  document.documentElement.style.background = `var(--vscode-${background}, var(--vscode-editor-background))`;
  const { violations } = await axe.run({ resultTypes: ['violations'], ...(rules && { runOnly: rules }) });
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes: [{ html, failureSummary }] }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`);
}

/** What axe finds serious or worse, by all its rules or by those named. */
export async function seriousFaults(page, rules) {
  if (!(await page.evaluate(`'axe' in window`))) await page.evaluate(axe.source);
  const background = (await page.title()) === 'Inbox' ? 'sideBar-background' : 'editor-background';
  return page.evaluate(`(${findViolations})(window, ${JSON.stringify({ background, rules })})`);
}

/** The elements that stick out of the page's right edge, other than in a box that is meant to scroll sideways. */
export const overflowing = (page) =>
  page.locator('body').evaluate((body) =>
    [...body.querySelectorAll('*')]
      .filter((element) => !element.closest('.columns, .canvas, .unseen, .clipped *, .name *'))
      .filter((element) => element.getBoundingClientRect().right > body.clientWidth + 1)
      .map((element) => element.outerHTML.slice(0, 120)),
  );
