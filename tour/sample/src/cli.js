import { readFileSync } from 'node:fs';
import { count } from './count.js';
import { formatTable } from './format.js';
import { parseOptions } from './options.js';

try {
  const options = parseOptions(process.argv.slice(2));
  const rows = options.files.map((file) => ({ file, ...count(readFileSync(file, 'utf8')) }));
  console.log(formatTable(rows));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
