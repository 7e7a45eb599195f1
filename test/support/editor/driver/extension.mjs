// The part of the tests that runs inside the extension host. It opens no port, but connects to the test process on
// loopback.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { connect } from 'node:net';
import * as vscode from 'vscode';
import { registerScriptedProvider } from '../../../../tour/extension/scripted-provider.mjs';
import { Peer } from '../peer.mjs';

const LANGUAGE_MODEL_ERRORS = ['NoPermissions', 'NotFound', 'Blocked'];

export function activate(context) {
  const link = process.env.MUSTER_TEST_LINK;
  if (!existsSync(link)) return;
  const { port, token } = JSON.parse(readFileSync(link, 'utf8'));
  const replies = new Map();
  const memory = {};
  let requests = 0;

  const provider = registerScriptedProvider('scripted', async (read, report, signal) => {
    const id = requests++;
    replies.set(id, report);
    signal.addEventListener('abort', () => test.tell('cancel', id));
    try {
      await test.call('request', { id, request: readOrComplain(read) });
    } catch (error) {
      throw LANGUAGE_MODEL_ERRORS.includes(error.name) ? vscode.LanguageModelError[error.name](error.message) : error;
    } finally {
      replies.delete(id);
    }
  });

  function readOrComplain(read) {
    try {
      return read();
    } catch (error) {
      test.tell('invalid', error.message);
      throw error;
    }
  }

  const test = new Peer(connect(port, '127.0.0.1'), {
    offer: provider.offer,
    part: ({ id, part }) => replies.get(id)?.(part),
    async evaluate({ source, argument }) {
      const muster = await vscode.extensions.getExtension('muster.muster')?.activate();
      const scope = { vscode, muster, memory, require: createRequire(context.extensionPath + '/') };
      return new Function(`return (${source})`)()(scope, argument);
    },
  });

  context.subscriptions.push(provider);
  void test
    .call('hello', { token, pid: process.pid })
    .then(provider.offer)
    .then(() => test.tell('ready'));
}
