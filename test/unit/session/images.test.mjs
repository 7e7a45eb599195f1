import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ModelError } from '../../../src/models/port';
import { modelInfo } from '../../support/engine.mjs';
import { imagesOf, png } from '../../support/images.mjs';
import { PROVIDERS, startProvider } from '../../support/providers/index.mjs';
import { portTo } from '../../support/providers/whole-team.mjs';
import { startRig } from '../../support/rig.mjs';
import { call, partsOf, readRequest } from '../../support/script.mjs';
import { openStage } from '../../support/stage.mjs';

const [MOCKUP, SHOT] = [png(1), png(2)];
const base64 = (...images) => images.map((bytes) => bytes.toString('base64'));
const images = [{ name: 'mockup.png', bytes: MOCKUP }];
const options = { files: { 'shot.jpg': SHOT }, settings: { resume: 'always', isolation: 'shared' } };
const readShot = call('read_file', { path: 'shot.jpg' });
const textOf = ({ messages }) => messages.map(({ text }) => text).join('\n');

test("a goal's image reaches the lead and its teammates, a file's its reader, and both outlast a restart", async () => {
  let stage = await openStage(options);
  await stage.goal('Build this.', { images });
  const spawn = call('spawn_teammate', { name: 'ann', prompt: 'Go.' });
  expect(imagesOf(await stage.say('lead', [spawn, readShot]))).toEqual(base64(MOCKUP));
  expect(imagesOf(await stage.asked('ann'))).toEqual(base64(MOCKUP));
  await stage.asked('lead');

  rmSync(join(stage.root, 'shot.jpg'));
  stage = await stage.restart();
  expect(imagesOf(await stage.asked('lead'))).toEqual(base64(MOCKUP, SHOT));
  const folder = dirname(stage.team.imageFolder);
  const journal = readdirSync(folder).flatMap((name) =>
    name.endsWith('.jsonl') ? readFileSync(join(folder, name), 'utf8') : [],
  );
  expect(journal.join()).toContain('mockup.png');
  expect(journal.join()).not.toContain(base64(MOCKUP)[0]);
});

test("images count towards the context, and after a compaction the goal's are shown again", async () => {
  let last;
  let reads = 0;
  const script = ({ tools, messages }) => {
    if (tools.length === 0) return 'Notes.';
    last = { messages };
    return textOf(last).includes('Notes.') ? 'Done.' : call('read_file', { path: 'shot.jpg', limit: ++reads });
  };
  const info = modelInfo('test/small', { maxInputTokens: 20_000 });
  async function* stream(request) {
    yield* partsOf(script(request));
  }
  const rig = await startRig({ ...options, port: { list: async () => [info], open: async () => ({ info, stream }) } });
  await rig.goal('Build this.', { images });
  await rig.until(({ goals, pause }) => goals[0].report ?? pause);

  expect(reads).toBeLessThan(10);
  expect(imagesOf(last).filter((data) => data === base64(MOCKUP)[0])).toHaveLength(1);
});

test('a model that refuses an image is told so in words, and is not sent it again', async () => {
  const stage = await openStage(options);
  await stage.goal('Build this.', { images });
  (await stage.asked('lead')).fail(new ModelError('refused', 'No endpoints found that support image input', 0, 404));

  for (const request of [await stage.say('lead', call('list_files')), await stage.asked('lead')]) {
    expect(imagesOf(request)).toEqual([]);
    expect(textOf(request)).toContain('not shown mockup.png, because your model does not take it (No endpoints found');
  }
});

test('a failure that has nothing to do with an image does not take it away', async () => {
  const stage = await openStage(options);
  await stage.goal('Build this.', { images });
  (await stage.asked('lead')).fail(new ModelError('refused', 'the key is wrong', 0, 401));
  await stage.until(({ pause }) => pause);
  await stage.resume();
  expect(imagesOf(await stage.asked('lead'))).toEqual(base64(MOCKUP));
});

test('an image whose file is gone is named in its place', async () => {
  const stage = await openStage(options);
  await stage.goal('Build this.', { images });
  const first = await stage.asked('lead');
  rmSync(stage.team.imageFolder, { recursive: true });
  await stage.answer(first, call('list_files'));
  expect(textOf(await stage.asked('lead'))).toContain('not shown mockup.png, because its file is gone');
});

test.for([
  ['not a PNG', Buffer.from('<svg/>')],
  ['too large', Buffer.concat([MOCKUP, Buffer.alloc(4_000_000)])],
])('a goal with an image that is %s is refused, and starts no team', async ([cause, bytes]) => {
  const stage = await openStage(options);
  await expect(stage.goal('Build this.', { images: [{ name: 'a.png', bytes }] })).rejects.toThrow(cause);
  expect(stage.teams.all()).toEqual([]);
});

test('deleting a team deletes its images', async () => {
  const stage = await openStage(options);
  const team = await stage.goal('Build this.', { images });
  expect(readdirSync(team.imageFolder)).toHaveLength(1);
  await stage.teams.delete(team);
  expect(existsSync(team.imageFolder)).toBe(false);
});

const asDataUrl = (data) => `data:image/png;base64,${data}`;
const FORMS = {
  OpenAI: (data) => ({ type: 'input_image', image_url: asDataUrl(data) }),
  Anthropic: (data) => ({ type: 'image', source: { type: 'base64', media_type: 'image/png', data } }),
  Google: (data) => ({ inlineData: { mimeType: 'image/png', data } }),
  OpenRouter: (data) => ({ type: 'image_url', image_url: { url: asDataUrl(data) } }),
  Kimi: (data) => ({ type: 'image_url', image_url: { url: asDataUrl(data) } }),
};

test.for(Object.keys(FORMS))('%s gets images in the form of its API', async (name) => {
  const server = await startProvider(name, (request) => (readRequest(request).step === 0 ? readShot : 'Seen.'));
  const defaultModel = `here/${PROVIDERS[name].models[0]}`;
  const rig = await startRig({ ...options, port: portTo({ here: server }), settings: { defaultModel } });
  await rig.goal('Build this.', { images });
  await rig.until(({ goals, pause }) => goals[0].report ?? pause);

  const { messages, input, contents } = server.replies[1].request.body;
  const parts = (messages ?? input ?? contents).flatMap(({ content, parts }) => content ?? parts ?? []);
  expect(parts).toEqual(
    expect.arrayContaining(base64(MOCKUP, SHOT).map((data) => expect.objectContaining(FORMS[name](data)))),
  );
});
