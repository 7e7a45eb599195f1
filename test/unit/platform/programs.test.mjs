import { expect, test } from 'vitest';
import { judgeCommand } from '../../../src/permissions/judge';
import { gitProgram, programPath, terminalNode } from '../../../src/platform/programs';
import { bash, findShell } from '../../../src/platform/shells';

const env = {
  SystemRoot: 'D:\\Windows',
  ProgramFiles: 'C:\\Program Files',
  LOCALAPPDATA: 'C:\\Users\\me\\AppData\\Local',
  PATH: '.;;D:\\Windows\\System32;"C:\\My Tools";D:\\tools\\git\\cmd',
};
const installed = (platform, ...files) => ({ platform, env, exists: (file) => files.includes(file) });
const windows = (...files) => installed('win32', ...files);
const WSL = 'D:\\Windows\\System32\\bash.exe';

test.for([
  'C:\\Program Files\\Git\\bin\\bash.exe',
  'C:\\Users\\me\\AppData\\Local\\Programs\\Git\\bin\\bash.exe',
  'D:\\tools\\git\\bin\\bash.exe',
])("Windows uses the Git Bash at %s, and never WSL's bash", (program) => {
  const shell = findShell(windows(WSL, program));
  expect(shell).toMatchObject({ name: 'Git Bash', program });
  expect(judgeCommand('auto', shell.name)).toBeUndefined();
});

test("without Git Bash, Windows uses the system's own PowerShell, where every command asks", () => {
  const shell = findShell(windows(WSL));
  expect(shell.program).toBe('D:\\Windows\\System32\\WindowsPowerShell\\v1.0\\powershell.exe');
  expect(shell.args('a "b"').at(-1)).toBe('a "b"');
  expect(judgeCommand('auto', shell.name)).toBeDefined();
  expect(findShell(installed('darwin'))).toBe(bash);
});

test('on Windows a program is taken from the PATH, and not from the working folder', () => {
  const machine = windows('claude.cmd', 'C:\\My Tools\\claude', 'C:\\My Tools\\claude.cmd', 'E:\\claude.exe');
  expect(programPath('claude', undefined, machine)).toBe('C:\\My Tools\\claude.cmd');
  expect(programPath('claude.cmd', undefined, machine)).toBe('C:\\My Tools\\claude.cmd');
  expect(programPath('claude', 'E:\\', machine)).toBe('E:\\claude.exe');
  expect(programPath('bin\\claude', undefined, machine)).toBe('bin\\claude');
  expect(programPath('claude', undefined, { ...machine, platform: 'linux' })).toBe('claude');

  const git = 'D:\\tools\\git\\cmd\\git.exe';
  expect(gitProgram(windows('C:\\My Tools\\git.cmd', git))).toBe(git);
  expect(gitProgram(installed('darwin', git))).toBe('git');
});

test('on Windows a program that is not installed is not taken from the working folder either', () => {
  expect(programPath('gemini', undefined, windows('gemini.cmd'))).toBe('D:\\Windows\\System32\\gemini');
  expect(gitProgram(windows('git.exe'))).toBe('D:\\Windows\\System32\\git.exe');
});

const [ELECTRON, SHIM] = ['C:\\VS Code\\Code.exe', 'C:\\My Tools\\node.exe'];

test("on Windows a terminal runs the real Node behind the PATH's, in place of Electron", async () => {
  const describe = async (node) => (node === SHIM ? '22.1.0 C:\\Program Files\\nodejs\\node.exe\r\n' : '');
  expect(await terminalNode(ELECTRON, windows(SHIM), describe)).toBe('C:\\Program Files\\nodejs\\node.exe');
  expect(await terminalNode('E:\\Node.exe', windows(SHIM), describe)).toBe('E:\\Node.exe');
  expect(await terminalNode('/Code Helper', installed('darwin', SHIM), describe)).toBe('/Code Helper');
});

test.for([
  ['node.exe is not on the PATH', windows(), undefined],
  [`${SHIM} is version 18`, windows(SHIM), async () => `18.20.0 ${SHIM}\n`],
  [`${SHIM} did not run`, windows(SHIM), () => Promise.reject(new Error('failed'))],
])('a terminal on Windows is refused if %s', async ([problem, machine, describe]) => {
  await expect(terminalNode(ELECTRON, machine, describe)).rejects.toThrow(`Node.js 20 or later, but ${problem}.`);
});
