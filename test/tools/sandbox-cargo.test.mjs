import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ensureProgram } from '../../scripts/prerequisites.mjs';
import { writeFiles } from '../support/repository.mjs';
import { makeUser, serve } from '../unit/sandbox/rig.mjs';

const manifest = (name) => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n`;

test("Cargo fetches a crate from the user's mirror into Muster's cache, and asks only about that host", async () => {
  ensureProgram('cargo');
  vi.stubEnv('RUSTUP_HOME', process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'));
  const { top, home, open } = await makeUser({
    files: {
      'Cargo.toml': `${manifest('shop')}[dependencies]\nprice = "1"\n`,
      'src/lib.rs': '#[test]\nfn costs() { assert_eq!(price::PRICE, 3) }\n',
    },
    inHome: {
      '.cargo/config.toml':
        '[source.crates-io]\nreplace-with = "own"\n[source.own]\nregistry = "sparse+http://mirror.test/"\n',
      '.cargo/credentials.toml': '[registry]\ntoken = "made-up"\n',
    },
  });
  writeFiles(join(top, 'price-1.0.0'), { 'Cargo.toml': manifest('price'), 'src/lib.rs': 'pub const PRICE: u8 = 3;\n' });
  const crate = execFileSync('tar', ['cz', 'price-1.0.0'], { cwd: top });
  const cksum = createHash('sha256').update(crate).digest('hex');
  const pages = {
    '/config.json': JSON.stringify({ dl: 'http://mirror.test/crates' }),
    '/pr/ic/price': JSON.stringify({ name: 'price', vers: '1.0.0', deps: [], cksum, features: {}, yanked: false }),
    '/crates/price/1.0.0/download': crate,
  };
  // The user's proxy stands in for the mirror, whose name does not resolve.
  const proxy = await serve(({ url }, response) => {
    const page = pages[new URL(url).pathname];
    response.writeHead(page ? 200 : 404).end(page);
  });
  vi.stubEnv('HTTP_PROXY', `http://127.0.0.1:${proxy.port}`);
  const askAboutHosts = vi.fn(async (hosts) => hosts);

  const { report } = await open({ askAboutHosts }).run('cargo test --lib');
  expect(report).toContain('test result: ok. 1 passed');
  expect(askAboutHosts.mock.calls.map(([hosts]) => hosts)).toEqual([['mirror.test']]);
  expect(readdirSync(join(home, '.cargo'))).toEqual(['config.toml', 'credentials.toml']);
});
