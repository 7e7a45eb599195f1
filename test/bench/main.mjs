import { writeFile } from 'node:fs/promises';
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { EDITOR_PARTS } from './editor.mjs';
import { PARTS, rounded, TARGETS } from './figures.mjs';
import { openLaboratory } from './laboratory.mjs';
import { sandbox } from './sandbox.mjs';

const USUAL_PARTS = { ...PARTS, sandbox };
const ALL_PARTS = { ...USUAL_PARTS, ...EDITOR_PARTS };

const USAGE = `npm run bench -- [--json FILE] [--scale N] ${Object.keys(ALL_PARTS)
  .map((part) => `[${part}]`)
  .join(' ')}

The words choose what is measured. The default is all but the editor's two, which need code-server and Chromium.

  --json FILE   Writes a list of { name, value, target, met }
  --scale N     Multiplies the stored messages, the events, the tasks, the files and the large file's size.
                The default is 1`;

function readOptions() {
  const options = { json: { type: 'string' }, scale: { type: 'string', default: '1' } };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const scale = Number(values.scale);
    if (Number.isFinite(scale) && scale > 0 && positionals.every((part) => Object.hasOwn(ALL_PARTS, part)))
      return { json: values.json, scale, parts: positionals.length > 0 ? positionals : Object.keys(USUAL_PARTS) };
  } catch (error) {
    console.error(`${error.message}\n`);
  }
  console.error(USAGE);
  process.exit(1);
}

function judge(name, { value, detail }) {
  const { atMost, atLeast } = TARGETS[name];
  const met = atLeast === undefined ? value <= atMost : value >= atLeast;
  const target = atLeast === undefined ? `≤ ${atMost}` : `≥ ${atLeast}`;
  const columns = [name.padEnd(17), String(rounded(value)).padStart(6), target.padEnd(6), met ? 'met   ' : 'MISSED'];
  console.log([...columns, detail].join('  '));
  return { name, value, target: atMost ?? atLeast, met };
}

const { json, scale, parts } = readOptions();
process.on('SIGINT', () => process.exit(130));
const laboratory = await openLaboratory(scale);
const { events, tasks, files } = laboratory.sizes;
console.log(
  `${events} events, ${tasks} tasks and ${files} files. Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`,
);
const figures = [];
for (const part of parts)
  for (const [name, figure] of Object.entries(await ALL_PARTS[part](laboratory))) figures.push(judge(name, figure));
// npm runs a script in the project's folder, wherever it was called.
if (json) await writeFile(resolve(process.env.INIT_CWD ?? '', json), `${JSON.stringify(figures, undefined, 2)}\n`);
