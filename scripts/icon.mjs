// Makes media/icon.png from media/icon.svg, since the Marketplace takes no SVG: `node scripts/icon.mjs`.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { ensureChromium } from './prerequisites.mjs';
import { root } from './project.mjs';

const browser = await chromium.launch({ executablePath: ensureChromium() });
const page = await browser.newPage({ viewport: { width: 256, height: 256 } });
await page.goto(pathToFileURL(join(root, 'media/icon.svg')).href);
await page.screenshot({ path: join(root, 'media/icon.png'), omitBackground: true });
await browser.close();
