// A test runner for the extension host, where vitest cannot run.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Written beside the bundled suite once every test has passed. An editor's exit code alone does not show that they ran. */
export const PASSED_FILE = 'passed.json';

/** Nothing else would end a test that hangs, because the editor sets no time limit. */
async function within(timeoutMs, test) {
  let timer;
  const late = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`It did not finish within ${timeoutMs} ms.`)), timeoutMs);
  });
  try {
    await Promise.race([test(), late]);
  } finally {
    clearTimeout(timer);
  }
}

/** Runs the functions of `tests` in order. Stops at the first failure, because later tests share the window. */
export async function runTests(tests, timeoutMs = 240_000) {
  for (const [name, test] of Object.entries(tests)) {
    await within(timeoutMs, test).catch((error) => {
      throw new Error(`Failed: ${name}\n${error.stack}`);
    });
    console.log(`Passed: ${name}`);
  }
  await writeFile(join(__dirname, PASSED_FILE), JSON.stringify(Object.keys(tests)));
}
