// The packaged Muster in a real editor, with the tree and the inbox on show.
import { join } from 'node:path';
import { bundleForHost } from '../../scripts/build.mjs';
import { root } from '../../scripts/project.mjs';
import { launchEditor } from '../support/editor/launch.mjs';
import { startServer } from '../support/editor/server.mjs';
import { ratio, rounded } from './figures.mjs';
import { writeRepository } from './repositories.mjs';
import { obedientModel, timeSearches } from './search-times.mjs';

async function measureIn(window, server, { scratch, sizes }) {
  const bundle = join(scratch, 'in-host.cjs');
  await bundleForHost(join(root, 'test/bench/in-host.mjs'), bundle);
  const inHost = (step, input) =>
    window.evaluate((scope, { bundle, step, input }) => scope.require(bundle)[step](scope, input), {
      bundle,
      step,
      input,
    });

  const loaded = await inHost('loadedScripts');
  await inHost('storeHistory', sizes.events);
  await window.palette('Muster: Show Team');
  await window.palette('Muster: Show Inbox');
  const inbox = await window.view('Inbox');
  const shows = (text) => Promise.all([window.rows(/^ann/).waitFor(), inbox.getByText(text).first().waitFor()]);
  await shows(`Note ${sizes.events - 1}:`);
  const { bare, send } = await inHost('measureSend', server.folder);
  await window.callTool('send_message', { recipient: 'ann', content: 'The end.', delivery: 'quiet' });
  await shows('The end.');

  const { value, detail } = ratio(send.median, bare.median, 'ms');
  const tail = `99th percentiles ${rounded(send.slow)} and ${rounded(bare.slow)} ms`;
  return {
    'editor-send': { value, detail: `${detail}; ${tail}` },
    'editor-activation': { value: loaded.bytes / 1000, detail: loaded.names.join(', ') },
  };
}

async function searchIn(address, { sizes: { files } }) {
  const model = obedientModel();
  const window = await launchEditor(address, {
    script: model.answer,
    prepare: (folder) => writeRepository({ root: folder, files }),
    settings: { 'muster.isolation': 'shared' },
  });
  try {
    await model.start((...made) => window.callTool(...made));
    const times = await timeSearches(model, { root: window.folder, files });
    return {
      'editor-search': ratio(times.search, times.grep, 'ms'),
      'editor-list': ratio(times.list, times.lsFiles, 'ms'),
    };
  } finally {
    await window.close();
  }
}

async function sendIn(address, laboratory) {
  const window = await launchEditor(address);
  return measureIn(window, address, laboratory).finally(window.close);
}

const inEditor = (measure) => async (laboratory) => {
  const { address, stop } = await startServer({ builtIns: ['theme-defaults'] });
  return measure(address, laboratory).finally(stop);
};

export const EDITOR_PARTS = { editor: inEditor(sendIn), 'editor-search': inEditor(searchIn) };
