import { expect, test } from 'vitest';
import { commandsIn, lineOf } from '../../../src/permissions/command-line';

test.each([
  [' a \t b ', [['a', 'b']]],
  ['a&&b || c;d | e\nf', [['a'], ['b'], ['c'], ['d'], ['e'], ['f']]],
  ['\na &&\n\n b |\n c;\n', [['a'], ['b'], ['c']]],
  ['a HEAD~1 HEAD^~2 a..b --format=%h @', [['a', 'HEAD~1', 'HEAD^~2', 'a..b', '--format=%h', '@']]],
  [`a '$(b) \\' "c; 'd' *" '' e'f'"g"`, [['a', '$(b) \\', "c; 'd' *", '', 'efg']]],
  [`a "b\\|c" 'é\n#'`, [['a', 'b\\|c', 'é\n#']]],
  ['a 2>&1|b >/dev/null c 2> /dev/null &>/dev/null', [['a'], ['b', 'c']]],
  ['a 2 >/dev/null if b=c', [['a', '2', 'if', 'b=c']]],
])('%j is understood', (line, commands) => {
  expect(commandsIn(line)).toEqual(commands);
  expect(commandsIn(commands.map(lineOf).join(';'))).toEqual(commands);
});

test.each(
  Object.entries({
    'an expansion': ['a $b', 'a "$b"', 'a $(b)', 'a `b`', 'a "`b`"', "a $'b'", 'a $"b"', 'a <(b)', 'a {b,c}'],
    'a glob': ['a *', 'a b?', 'a [b]'],
    'a tilde that expands': ['~/a', 'a ~', 'a b=~', 'a b=c:~'],
    'an escape': ['a \\; b', 'a \\\nb', 'a "\\""', 'a "\\\\"', 'a "\\\n"'],
    'another redirection': ['a >b', 'a <b', 'a <<b', 'a >&2', 'a >/dev/null2', 'a 2>&1b', 'a b2>&1', 'a 12>/dev/null'],
    'a leading redirection': ['>/dev/null', '2>&1 a', 'a |&>/dev/null b'],
    'an assignment': ['A=b c', 'a; PATH=.', 'A+=b c'],
    'a keyword or a group': ['time a', '! a', 'if a; then b; fi', 'coproc a', '(a)', '{ a; }', '[[ a ]]', 'a() (b)'],
    'a builtin that evaluates a name': [`test -v 'a[$(b)]'`, `'printf' -v 'a[$(b)]' c`, 'export PATH=.'],
    'a job': ['a &', 'a & b', 'a |& b', '%1'],
    'a comment': ['a #b', "a #'\nb\n'"],
    'a character that cannot be seen': ['a\rb', "a '\0'", "a '\x1b'", "a '\u202e'", "a '\ud800'", 'a\u00a0b'],
    'an unfinished line': ['', ' \n', "''", "a 'b", 'a "b', 'a &&', 'a |\n', '; a', 'a;; b', 'a\n&& b', 'a ||| b'],
  }),
)('%s is not certain', (_, lines) => expect(lines.filter((line) => commandsIn(line))).toEqual([]));

test('the longest line takes no time, however it ends', () => {
  const started = performance.now();
  for (const piece of ['a', 'a ', 'a;', 'a~', "''", '"', '"a"', '\\a', ' ', '\n', '2>&1 '])
    for (const start of ['a ', 'a "', "a '"])
      for (const end of ['', '$']) commandsIn(start + piece.repeat(30_000 / piece.length) + end);
  expect(performance.now() - started).toBeLessThan(5000);
});
