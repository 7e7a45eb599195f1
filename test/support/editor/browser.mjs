import { chromium } from 'playwright-core';
import { ensureChromium } from '../../../scripts/prerequisites.mjs';
import { bareEnvironment } from './server.mjs';

/** How long a click, or a wait for something to show, may take on a busy machine. */
const PATIENCE_MS = 90_000;

/** A headless browser that can reach only loopback. Its files go under `folder`. */
export async function openBrowser(folder, options) {
  const browser = await chromium.launch({
    executablePath: ensureChromium(),
    env: await bareEnvironment(folder),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-gpu',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      // A window lives for about a minute, which is too short to benefit from optimising compilers or early garbage
      // collection.
      '--js-flags=--no-maglev --no-turbofan --min-semi-space-size=64 --max-semi-space-size=64 --initial-old-space-size=1024',
    ],
  });
  const context = await browser.newContext({
    viewport: { width: 1600, height: 1100 },
    colorScheme: 'dark',
    reducedMotion: 'reduce',
    locale: 'en-US',
    // Without this, the server compresses the whole editor for each window.
    extraHTTPHeaders: { 'accept-encoding': 'identity' },
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  // Drawn without a GPU, one spinning icon takes most of a core.
  await context.addInitScript(
    `document.adoptedStyleSheets.push(new CSSStyleSheet());
     document.adoptedStyleSheets.at(-1).replaceSync('* { animation-iteration-count: 1 !important }');`,
  );
  return { context, close: () => browser.close() };
}
