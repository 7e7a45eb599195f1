#!/usr/bin/env node
// The `muster` command.
import { main } from './main';

const flushed = (stream: NodeJS.WriteStream): Promise<unknown> => new Promise((resolve) => stream.write('', resolve));

// A reader that has had enough, as `head` does, is no reason to leave a team half way.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

void main(process.argv.slice(2)).then(async (code) => {
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  // Connections to providers and to agents would keep the process alive.
  process.exit(code);
});
