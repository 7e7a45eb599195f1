// The editor's window as a user sees it. Every selector of VS Code's own is in this file.
//
// What can be seen is a Playwright locator, to `waitFor()`, read or click. `text` is a substring or a RegExp.
import { setTimeout as sleep } from 'node:timers/promises';

/** The editor draws many spaces as no-break spaces. */
const plain = (text) => text.replaceAll('\u00a0', ' ');
const button = (parent, name) => parent.getByRole('button', { name, exact: true });

/**
 * Retries an `attempt` that can fail while the window is changing. Each try is given a longer timeout, for a busy
 * machine.
 */
async function persist(attempt, tries = 10, timeout = 4000) {
  try {
    await attempt(timeout);
  } catch (error) {
    if (tries === 1) throw error;
    await persist(attempt, tries - 1, timeout + 1500);
  }
}

/**
 * Runs in the page, and waits for a tree to stop redrawing. During a refresh, a row's commands run without their row.
 * The editor collects changes for 200 ms and does not announce the end, so a pause in the redrawing is the only sign.
 * This gives up after 5 s.
 */
function treeAtRest(row) {
  const window = row.ownerDocument.defaultView;
  return new Promise((resolve) => {
    let pause = setTimeout(resolve, 500);
    const observer = new window.MutationObserver(() => {
      clearTimeout(pause);
      pause = setTimeout(resolve, 500);
    });
    observer.observe(row.closest('.monaco-list') ?? row, { childList: true, subtree: true });
    setTimeout(() => resolve(observer.disconnect()), 5000);
  });
}

export class Workbench {
  constructor(page) {
    this.page = page;
  }

  /** Runs a command by its title, such as "Muster: Resume Team". */
  async palette(title) {
    const label = new RegExp(`^${title.replace(/[^\w\s]/g, '\\$&')}(\\.\\.\\.|…)?$`);
    // An open palette does not notice when a command becomes available.
    await persist(async (timeout) => {
      await this.openPalette(title);
      await this.quickInput.locator('.monaco-list-row .label-name', { hasText: label }).first().waitFor({ timeout });
    });
    await this.pick(label);
  }

  async openPalette(text) {
    // Sent to the status bar, because a webview or a terminal that has the focus could swallow the key.
    await this.page.locator('.part.statusbar').press('F1');
    await this.quickInput.locator('input[type=text]').fill(`>${text}`);
  }

  get quickInput() {
    return this.page.locator('.quick-input-widget:visible');
  }

  /** Chooses from a quick pick by label. */
  pick(text) {
    return this.quickInput.locator('.monaco-list-row .label-name', { hasText: text }).first().click();
  }

  /** Fills in the input box whose title or prompt has `prompt`. */
  async answer(prompt, text) {
    const input = this.quickInput.filter({ hasText: prompt }).locator('.quick-input-box input');
    await input.fill(text);
    await input.press('Enter');
  }

  /** Accepts the name that the save dialog offers, and gives that name. */
  async acceptSave() {
    const dialog = this.quickInput.filter({ hasText: 'Save' });
    // The dialog has its path, and takes a click, only once it has listed the folder.
    await dialog.locator('.monaco-list-row').first().waitFor();
    const path = await dialog.locator('input[type=text]').inputValue();
    await button(dialog, 'OK').click();
    const name = path.split('/').at(-1);
    await this.page.getByRole('tab', { name }).waitFor();
    return name;
  }

  /** Types a request into the Chat view and sends it. Gives the reply, which may still be growing. */
  async chat(text) {
    const input = this.page.locator('.interactive-input-part .monaco-editor').first();
    if (!(await input.isVisible())) await this.palette('Chat: Open Chat');
    const requests = this.page.locator('.interactive-item-container.interactive-request');
    const rowOf = (item) => item.closest('.monaco-list-row').id;
    const before = (await requests.count()) > 0 ? await requests.last().evaluate(rowOf) : '';
    // A view that an earlier command is still opening can take the focus in the middle of this.
    await persist(async (timeout) => {
      // This uses keys and not the pointer, because notifications can cover the box. The box may already hold a
      // participant's name.
      await input.getByRole('textbox').press('ControlOrMeta+a');
      await this.page.keyboard.insertText(text);
      await input
        .locator('.view-line', { hasText: text.trim().split(/\s/).at(-1).slice(-10) })
        .last()
        .waitFor({ timeout });
    });
    await this.page
      .locator('.chat-execute-toolbar .action-item:not(.disabled) [class*=codicon-arrow-up]')
      .dispatchEvent('click');
    await this.page.locator(`.monaco-list-row:not([id="${before}"]) .interactive-request`).last().waitFor();
    return this.reply();
  }

  /** The latest reply in Chat, once it has `text`. */
  reply(text) {
    return this.page.locator('.interactive-response.chat-most-recent-response', { hasText: text });
  }

  /** The text of the latest reply, once it has ended. */
  async finishedReply() {
    return plain(await this.reply().and(this.page.locator(':not(.chat-response-loading)')).innerText());
  }

  /** Clicks a button in the latest reply, which may lie under a notification. */
  replyAction(action) {
    return button(this.reply(), action).last().press('Enter');
  }

  /** The paths that the multi-file diff editor shows, without their folders. */
  diffFiles() {
    return this.page.locator('.multiDiffEditor .multiDiffEntry:visible .title.modified .label-name').allTextContents();
  }

  /** A line on the newer side of the diff editor. */
  diffLine(text) {
    return this.page.locator('.monaco-diff-editor .editor.modified .view-line', { hasText: text }).first();
  }

  /** Comments on a line, and clicks the thread's button. */
  async comment(line, text, action) {
    const glyph = this.page.locator('.editor.modified .comment-range-glyph.line-hover');
    // The glyph is drawn only when the pointer moves after the editor has learnt which lines take comments.
    await persist(async (timeout) => {
      await this.page.mouse.move(0, 0);
      await line.hover({ position: { x: 4, y: 4 } });
      await glyph.click({ trial: true, timeout });
    });
    await glyph.click();
    await this.commentThread().locator('.comment-form .monaco-editor').click();
    await this.page.keyboard.insertText(text);
    await this.commentThread().locator('.monaco-button', { hasText: action }).click();
  }

  commentThread(text) {
    return this.page.locator('.review-widget', { hasText: text }).first();
  }

  /** Rows of the extensions' trees, as far as they are in view. Label and description run together in their text. */
  rows(text) {
    return this.page.locator('.customview-tree .monaco-list-row', { hasText: text });
  }

  /** The first row that offers the inline `action` and has `text`. */
  rowWith(action, text) {
    return this.rows(text)
      .filter({ has: this.page.locator(`.actions [aria-label="${action}"]`) })
      .first();
  }

  /** Clicks an inline action, such as "Allow". */
  async rowAction(action, text) {
    const row = this.rowWith(action, text);
    const target = row.locator(`.actions [aria-label="${action}"]`);
    await row.waitFor();
    // An action shows only under the pointer, and a live tree may move the row away from under it.
    await persist(async (timeout) => {
      // The tooltip of the row that the pointer was on may cover this one.
      await this.page.mouse.move(0, 0);
      await row.hover();
      await row.evaluate(treeAtRest);
      await target.click({ timeout });
    });
  }

  /** Clicks "Allow" or "Refuse" on the approval that has `text`, and waits for its row to go. */
  async answerApproval(action, text) {
    await this.rowAction(action, text);
    // If the tree was redrawn under the click, Muster asks which request was meant.
    const row = this.rowWith(action, text);
    const question = this.quickInput.filter({ hasText: `${action} Request` });
    await Promise.race([row.waitFor({ state: 'detached' }), question.waitFor()]);
    if (await question.isVisible()) await this.pick(text);
    await row.waitFor({ state: 'detached' });
  }

  /** Chooses from a row's context menu. */
  async rowMenu(item, text) {
    const row = this.rows(text).first();
    await row.evaluate(treeAtRest);
    await row.click({ button: 'right' });
    // A menu ignores clicks for its first moments, but never keys.
    await this.page.getByRole('menuitem', { name: item }).hover();
    await this.page.keyboard.press('Enter');
  }

  notifications(text) {
    return this.page.locator('.notification-list-item', { hasText: text });
  }

  notification(text) {
    return this.notifications(text).first();
  }

  notificationAction(action, text) {
    const notification = this.notification(text);
    return button(notification, action)
      .or(notification.getByRole('link', { name: action }))
      .click();
  }

  dialog(text) {
    return this.page.locator('.monaco-dialog-box', { hasText: text });
  }

  dialogAction(action, text) {
    return button(this.dialog(text), action).click();
  }

  /** The inside of a webview. With several on show, `index` counts them in the order that they were opened. */
  webview(index = 0) {
    return this.page.locator('iframe.webview.ready:visible').nth(index).contentFrame().frameLocator('#active-frame');
  }

  /** The inside of one of Muster's own pages, by its title: Inbox, Board or Transcript. */
  async view(title) {
    for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(100)) {
      for (const frame of this.page.frames()) {
        const isIt = ({ body, title: its }, wanted) => its === wanted && body.querySelector('main') !== null;
        if (await frame.evaluate(`(${isIt})(document, ${JSON.stringify(title)})`).catch(() => false)) return frame;
      }
    }
    throw new Error(`No page has the title ${title}`);
  }

  /** Rows of the Source Control view. */
  sourceControlRows(text) {
    return this.page.locator('.scm-view .monaco-list-row', { hasText: text });
  }

  /** The number on an icon of the activity bar. */
  badge(name) {
    return this.page.locator('.activitybar').getByRole('tab', { name }).locator('.badge-content').innerText();
  }

  /** An item in the status bar, by its text. */
  statusItem(text) {
    return this.page.locator('.statusbar-item', { hasText: text });
  }

  /** Drags the `edge` of a part of the window, such as `.part.sidebar`, until it is at `position`. */
  async resize(part, edge, position) {
    const { mouse } = this.page;
    const { x, y, width } = await this.page.locator(part).boundingBox();
    const from = { left: [x, y + 200], right: [x + width, y + 200], top: [x + width / 2, y] }[edge];
    await mouse.move(...from);
    await mouse.down();
    await mouse.move(...(edge === 'top' ? [from[0], position] : [position, from[1]]), { steps: 3 });
    await mouse.up();
  }

  /** The screen of the terminal on show, once it has `text`. */
  terminal(text) {
    return this.page.locator('.terminal-wrapper.active .xterm-rows:visible', { hasText: text }).first();
  }

  async terminalText() {
    const lines = await this.terminal().locator('> div').allTextContents();
    return plain(lines.map((line) => line.trimEnd()).join('\n')).trimEnd();
  }

  /** Types a line into the terminal on show. */
  async typeInTerminal(line) {
    await this.page.locator('.terminal-wrapper.active .xterm:visible').first().click();
    await this.page.keyboard.type(line);
    await this.page.keyboard.press('Enter');
  }

  screenshot(path) {
    return this.page.screenshot({ path });
  }
}
