// Teams that Muster's own lead does not run: agent mode's, and another extension's.
import { expect, test } from 'vitest';
import { call, sharedEditor } from '../support/editor/index.mjs';

const editorWith = sharedEditor({ files: { 'a.txt': 'one\ntwo\n' } });

test('the contributed tools lead a team, validate their input, and ask before they spend or stop', async () => {
  const editor = await editorWith(() => 'All quiet.');
  const invoke = (tool, input = {}) =>
    editor.evaluate(
      async ({ vscode }, [name, given]) =>
        JSON.parse((await vscode.lm.invokeTool(name, { input: given })).content[0].value),
      [`muster_${tool}`, input],
    );
  async function confirmed(tool, input, warning, button = 'Yes') {
    const result = invoke(tool, input).catch(() => 'declined');
    await editor.dialog(warning).waitFor();
    await editor.dialogAction(button, `Muster: ${tool}`);
    return result;
  }

  const listed = await editor.evaluate(({ vscode }) => vscode.lm.tools.map(({ name }) => name));
  expect(listed).toEqual(expect.arrayContaining(['muster_team_create', 'muster_wait_agent', 'muster_subagent']));
  expect(listed).not.toContain('muster_run_command');
  expect(
    (
      await confirmed(
        'team_create',
        { team_name: 'agent', members: [{ name: 'ann', prompt: 'Look.' }] },
        'may be billed',
      )
    ).ok,
  ).toBe(true);
  expect((await invoke('wait_agent')).value.changes).toContainEqual({ kind: 'member', id: 'ann' });
  expect((await invoke('read_inbox')).value.messages).toMatchObject([{ from: 'ann', content: 'All quiet.' }]);
  expect((await invoke('team_task_list', { limit: 'ten' })).error.code).toBe('INVALID_ARGUMENT');

  expect(await confirmed('team_shutdown', {}, 'stops work', 'Cancel')).toBe('declined');
  expect((await invoke('list_teammates')).value.members.map(({ status }) => status)).toEqual(['idle', 'idle']);
  expect((await confirmed('team_shutdown', {}, 'stops work')).value.team.status).toBe('archived');
  expect(editor.model.requests.map(({ member }) => member)).toEqual(['ann']);
});

test('the example extension drives a team with no lead model, and its members use its tool', async () => {
  const script = ({ member, step, mail }) => {
    if (step > 0) return 'Done.';
    const [task_id] = /task-\d+/.exec(mail[0].content);
    return [
      call('flag_line', { line: 'two' }),
      call('flag_line', { line: 2, finding: `seen by ${member}` }),
      call('team_task_update', { task_id, expected_revision: 2, action: 'complete', result: `${member} is done` }),
    ];
  };
  const editor = await editorWith(script);
  await editor.evaluate(
    ({ vscode }) =>
      void vscode.window.showTextDocument(vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, 'a.txt')),
  );
  await editor.page.getByRole('tab', { name: 'a.txt' }).waitFor();

  expect(await editor.command('reviewPanel.review')).toEqual(['correctness is done', 'clarity is done']);

  const problems = await editor.evaluate(({ vscode }) =>
    vscode.languages
      .getDiagnostics()
      .flatMap(([, all]) => all.map(({ range, message }) => `${range.start.line + 1}: ${message}`)),
  );
  expect(problems.sort()).toEqual(['2: seen by clarity', '2: seen by correctness']);
  expect(editor.model.requests.map(({ member }) => member).sort()).toEqual([
    'clarity',
    'clarity',
    'correctness',
    'correctness',
  ]);
  const { tools, results } = editor.model.requests.at(-1);
  expect(tools).not.toContain('write_file');
  expect(results[0].output).toMatch(/^INVALID_ARGUMENT: flag_line/);
});
