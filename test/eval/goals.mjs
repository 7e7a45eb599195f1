// Small coding goals. `hidden` is a test that no member sees, and `solution` shows that it can be passed.

const code = (...lines) => `${lines.join('\n')}\n`;

const ONE_PIECE = [
  {
    name: 'off-by-one',
    goal: 'range(1, 3) in src/range.js should give [1, 2, 3], but leaves out the end. Fix it.',
    files: {
      'src/range.js': code(
        'export function range(from, to) {',
        '  const numbers = [];',
        '  for (let n = from; n < to; n++) numbers.push(n);',
        '  return numbers;',
        '}',
      ),
    },
    solution: { 'src/range.js': 'export const range = (a, b) => Array.from({ length: b - a + 1 }, (_, i) => a + i);' },
    hidden: `import { range } from './src/range.js';
      same(range(1, 3), [1, 2, 3]); same(range(2, 2), [2]); same(range(3, 2), []);`,
  },
  {
    name: 'new-function',
    goal: 'Create src/clamp.js, which exports a function clamp(value, low, high) that keeps value between low and high.',
    files: {},
    solution: { 'src/clamp.js': 'export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));' },
    hidden: `import { clamp } from './src/clamp.js';
      same([clamp(5, 0, 3), clamp(-1, 0, 3), clamp(2, 0, 3)], [3, 0, 2]);`,
  },
  {
    name: 'change-a-default',
    goal: 'Change the default port in src/config.js to 8080. Leave the other settings as they are.',
    files: { 'src/config.js': code("export const config = { host: 'localhost', port: 3000, retries: 3 };") },
    solution: { 'src/config.js': "export const config = { host: 'localhost', port: 8080, retries: 3 };" },
    hidden: `import { config } from './src/config.js';
      same(config, { host: 'localhost', port: 8080, retries: 3 });`,
  },
  {
    name: 'find-the-fault',
    goal: 'A receipt for prices 2, 10 and 1 says that the dearest item costs 2. Find the cause and fix it.',
    files: {
      'src/receipt.js': code(
        "import { largest } from './numbers.js';",
        'export const receipt = (prices) => `${prices.length} items, dearest ${largest(prices)}`;',
      ),
      'src/numbers.js': code('export const largest = (numbers) => [...numbers].sort().at(-1);'),
    },
    solution: { 'src/numbers.js': 'export const largest = (numbers) => Math.max(...numbers);' },
    hidden: `import { receipt } from './src/receipt.js'; import { largest } from './src/numbers.js';
      same(receipt([2, 10, 1]), '3 items, dearest 10'); same(largest([9, 100]), 100);`,
  },
  {
    name: 'failing-test',
    goal: 'npm test fails. Fix the code, not the test.',
    files: {
      'src/mean.js': code('export const mean = (numbers) => numbers.reduce((a, b) => a + b) / numbers.length;'),
      'test/mean.test.js': code(
        "import assert from 'node:assert';",
        "import { mean } from '../src/mean.js';",
        'assert.equal(mean([]), 0);',
      ),
    },
    solution: { 'src/mean.js': 'export const mean = (all) => all.reduce((a, b) => a + b, 0) / (all.length || 1);' },
    hidden: `import { mean } from './src/mean.js';
      same([mean([]), mean([1, 2, 6])], [0, 3]);`,
  },
  {
    name: 'parse-durations',
    goal:
      'Create src/duration.js, which exports seconds(text). It reads hours, minutes and seconds such as "1h30m", "45s" ' +
      'or "2m 5s", gives the total in seconds, and throws on any other text.',
    files: {},
    solution: {
      'src/duration.js': code(
        'export function seconds(text) {',
        '  if (!/^(\\d+[hms] ?)+$/.test(text)) throw new Error(text);',
        '  const units = { h: 3600, m: 60, s: 1 };',
        '  return [...text.matchAll(/(\\d+)([hms])/g)].reduce((sum, [, n, unit]) => sum + n * units[unit], 0);',
        '}',
      ),
    },
    hidden: `import { seconds } from './src/duration.js';
      same(['1h30m', '45s', '2m 5s'].map((text) => seconds(text)), [5400, 45, 125]);
      for (const text of ['', '5x', '1h and more']) throws(() => seconds(text));`,
  },
];

const SIDE_BY_SIDE = [
  {
    name: 'two-helpers',
    goal:
      'Create src/double.js, which exports double(n), and src/is-even.js, which exports isEven(n). ' +
      'Both take a whole number.',
    files: {},
    solution: {
      'src/double.js': 'export const double = (n) => n * 2;',
      'src/is-even.js': 'export const isEven = (n) => n % 2 === 0;',
    },
    hidden: `import { double } from './src/double.js'; import { isEven } from './src/is-even.js';
      same([double(4), isEven(4), isEven(-3)], [8, true, false]);`,
  },
  {
    name: 'three-faults',
    goal: 'Each of src/add.js, src/last.js and src/shout.js does something other than its comment says. Fix all three.',
    files: {
      'src/add.js': code('// The sum of a and b.', 'export const add = (a, b) => a - b;'),
      'src/last.js': code('// The last item of a list.', 'export const last = (list) => list[list.length];'),
      'src/shout.js': code('// The text in capitals.', 'export const shout = (text) => text.toLowerCase();'),
    },
    solution: {
      'src/add.js': 'export const add = (a, b) => a + b;',
      'src/last.js': 'export const last = (list) => list.at(-1);',
      'src/shout.js': 'export const shout = (text) => text.toUpperCase();',
    },
    hidden: `import { add } from './src/add.js'; import { last } from './src/last.js'; import { shout } from './src/shout.js';
      same([add(2, 3), last([1, 2]), shout('hi')], [5, 2, 'HI']);`,
  },
  {
    name: 'translations',
    goal: 'Add the key "yes" to each file in locales/, with the word for yes in that language, in lower case.',
    files: {
      'locales/de.json': code('{ "no": "nein" }'),
      'locales/en.json': code('{ "no": "no" }'),
      'locales/fr.json': code('{ "no": "non" }'),
    },
    solution: {
      'locales/de.json': '{ "no": "nein", "yes": "ja" }',
      'locales/en.json': '{ "no": "no", "yes": "yes" }',
      'locales/fr.json': '{ "no": "non", "yes": "oui" }',
    },
    hidden: `import { readFileSync } from 'node:fs';
      same(['de', 'en', 'fr'].map((name) => JSON.parse(readFileSync('locales/' + name + '.json', 'utf8'))),
        [{ no: 'nein', yes: 'ja' }, { no: 'no', yes: 'yes' }, { no: 'non', yes: 'oui' }]);`,
  },
  {
    name: 'writer-and-reader',
    goal:
      'Create src/encode.js, which exports encode(text): "aaab" becomes "3a1b". Create src/decode.js, which exports ' +
      'decode(code) and does the reverse. Texts have only letters, and a run can be longer than nine.',
    files: {},
    solution: {
      'src/encode.js': 'export const encode = (text) => text.replace(/(.)\\1*/g, (run, one) => run.length + one);',
      'src/decode.js': 'export const decode = (code) => code.replace(/(\\d+)(.)/g, (_, n, one) => one.repeat(n));',
    },
    hidden: `import { encode } from './src/encode.js'; import { decode } from './src/decode.js';
      same([encode('aaab'), encode(''), decode('12x1y')], ['3a1b', '', 'xxxxxxxxxxxxy']);`,
  },
  {
    name: 'two-formats',
    goal:
      'src/report.js can only write JSON. Add the formats "csv" (the keys in one line, then one line per row) and ' +
      '"lines" (one line per row, as "name=a size=1"), each in a file of its own in src/formats/.',
    files: {
      'src/formats/json.js': code('export const json = (rows) => JSON.stringify(rows);'),
      'src/report.js': code(
        "import { json } from './formats/json.js';",
        'const formats = { json };',
        'export const report = (rows, format) => formats[format](rows);',
      ),
    },
    solution: {
      'src/formats/csv.js':
        "export const csv = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].join('\\n');",
      'src/formats/lines.js': code(
        "const line = (row) => Object.entries(row).map((pair) => pair.join('=')).join(' ');",
        "export const lines = (rows) => rows.map(line).join('\\n');",
      ),
      'src/report.js': code(
        "import { csv } from './formats/csv.js'; import { lines } from './formats/lines.js';",
        'export const report = (rows, format) => ({ json: JSON.stringify, csv, lines })[format](rows);',
      ),
    },
    hidden: `import { report } from './src/report.js';
      const rows = [{ name: 'a', size: 1 }, { name: 'b', size: 2 }];
      same(['json', 'csv', 'lines'].map((format) => report(rows, format).trim()),
        [JSON.stringify(rows), 'name,size\\na,1\\nb,2', 'name=a size=1\\nname=b size=2']);`,
  },
  {
    name: 'parts-and-a-whole',
    goal:
      'Create src/discount.js, which exports discount(total): 10 off from a total of 100, else 0. Create ' +
      'src/shipping.js, which exports shipping(total): 5 below a total of 50, else 0. Then make price() in ' +
      'src/cart.js use both.',
    files: { 'src/cart.js': code('export const price = (amounts) => amounts.reduce((a, b) => a + b, 0);') },
    solution: {
      'src/discount.js': 'export const discount = (total) => (total >= 100 ? 10 : 0);',
      'src/shipping.js': 'export const shipping = (total) => (total < 50 ? 5 : 0);',
      'src/cart.js': code(
        "import { discount } from './discount.js'; import { shipping } from './shipping.js';",
        'const due = (total) => total - discount(total) + shipping(total);',
        'export const price = (amounts) => due(amounts.reduce((a, b) => a + b, 0));',
      ),
    },
    hidden: `import { price } from './src/cart.js'; import { discount } from './src/discount.js';
      import { shipping } from './src/shipping.js';
      same([discount(100), shipping(50), price([10, 10]), price([60]), price([70, 30])], [10, 0, 25, 60, 90]);`,
  },
];

const PACKAGE = code('{ "type": "module", "scripts": { "test": "node --test" } }');

export const GOALS = [...ONE_PIECE, ...SIDE_BY_SIDE].map((goal) => ({
  ...goal,
  isSideBySide: SIDE_BY_SIDE.includes(goal),
  files: { 'package.json': PACKAGE, ...goal.files },
}));
