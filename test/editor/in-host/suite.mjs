// Runs inside the extension host, as `extensionTestsPath`, beside the packaged Muster and the tour's model.
import assert from 'node:assert/strict';
import * as vscode from 'vscode';

const extension = () => vscode.extensions.getExtension('muster.muster');

async function valueOf(name, input) {
  const result = await extension().exports.callTool(name, input);
  assert.equal(result.error, undefined);
  return result.value;
}

const tests = {
  async 'activates, and exports its API'() {
    assert.equal((await extension().activate()).version, 1);
  },

  async 'registers every command of its manifest'() {
    const registered = await vscode.commands.getCommands();
    const declared = extension().packageJSON.contributes.commands.map(({ command }) => command);
    assert.deepEqual(
      declared.filter((command) => !registered.includes(command)),
      [],
    );
  },

  async 'gets a teammate its answer from a model of the editor'() {
    await vscode.extensions.getExtension('muster.tour').activate();
    const members = [{ name: 'echo', model: 'scripted-tour/tour', prompt: 'Hello.' }];
    await valueOf('team_create', { team_name: 'in-host', members });
    while (!(await valueOf('wait_agent')).noProgress);
    const { messages } = await valueOf('read_inbox');
    assert.equal(messages.length, 1);
    assert.equal(messages[0].from, 'echo');
    assert.match(messages[0].content, /I am a script/);
  },
};

export async function run() {
  for (const [name, test] of Object.entries(tests)) {
    await test().catch((error) => {
      throw new Error(`Muster ${name}: ${error.stack}`);
    });
  }
}
