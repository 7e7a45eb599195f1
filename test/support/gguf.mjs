// Turns a Llama-style model in safetensors into the one file that llama.cpp reads. llama.cpp's own script needs PyTorch.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const ALIGNMENT = 32;
const [UINT32, INT32, FLOAT32, BOOL, STRING, ARRAY] = [4, 5, 6, 7, 8, 9];
const [NORMAL_TOKEN, CONTROL_TOKEN] = [1, 3];

const NAMES = {
  embed_tokens: 'token_embd',
  norm: 'output_norm',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  q_proj: 'attn_q',
  k_proj: 'attn_k',
  v_proj: 'attn_v',
  o_proj: 'attn_output',
  gate_proj: 'ffn_gate',
  up_proj: 'ffn_up',
  down_proj: 'ffn_down',
};

const bytesOf = (Type, value) => Buffer.from(Type.of(value).buffer);
const u32 = (value) => bytesOf(Uint32Array, value);
const u64 = (value) => bytesOf(BigUint64Array, BigInt(value));
const string = (text) => Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]);
const WRITERS = {
  [UINT32]: u32,
  [INT32]: u32,
  [FLOAT32]: (value) => bytesOf(Float32Array, value),
  [BOOL]: (value) => Buffer.of(Number(value)),
  [STRING]: string,
};

const field = ([key, type, value]) =>
  Array.isArray(value)
    ? Buffer.concat([string(key), u32(ARRAY), u32(type), u64(value.length), ...value.map(WRITERS[type])])
    : Buffer.concat([string(key), u32(type), WRITERS[type](value)]);

function fieldsOf(config, { model: { vocab, merges }, added_tokens: added }) {
  const tokens = Object.keys(vocab).sort((a, b) => vocab[a] - vocab[b]);
  const kinds = tokens.map((_, id) => (added.some((token) => token.id === id) ? CONTROL_TOKEN : NORMAL_TOKEN));
  return [
    ['general.architecture', STRING, 'llama'],
    ['llama.block_count', UINT32, config.num_hidden_layers],
    ['llama.context_length', UINT32, config.max_position_embeddings],
    ['llama.embedding_length', UINT32, config.hidden_size],
    ['llama.feed_forward_length', UINT32, config.intermediate_size],
    ['llama.attention.head_count', UINT32, config.num_attention_heads],
    ['llama.attention.head_count_kv', UINT32, config.num_key_value_heads],
    ['llama.attention.layer_norm_rms_epsilon', FLOAT32, config.rms_norm_eps],
    ['llama.rope.freq_base', FLOAT32, config.rope_theta],
    ['tokenizer.ggml.model', STRING, 'gpt2'],
    ['tokenizer.ggml.pre', STRING, 'smollm'],
    ['tokenizer.ggml.tokens', STRING, tokens],
    ['tokenizer.ggml.token_type', INT32, kinds],
    ['tokenizer.ggml.merges', STRING, merges.map((pair) => [pair].flat().join(' '))],
    ['tokenizer.ggml.bos_token_id', UINT32, config.bos_token_id],
    ['tokenizer.ggml.eos_token_id', UINT32, config.eos_token_id],
    ['tokenizer.ggml.add_bos_token', BOOL, false],
  ];
}

/** From bfloat16, which is the upper half of a float. llama.cpp wants the two halves of each of `heads` interleaved. */
function floatsOf(bytes, rows, heads) {
  const floats = new Uint32Array(bytes.length / 2);
  const [width, perHead] = [floats.length / rows, rows / heads];
  for (let row = 0; row < rows; row++) {
    const inHead = row % perHead;
    const from = heads ? row - inHead + (inHead >> 1) + ((inHead % 2) * perHead) / 2 : row;
    for (let n = 0; n < width; n++) floats[row * width + n] = bytes.readUInt16LE((from * width + n) * 2) << 16;
  }
  return Buffer.from(floats.buffer);
}

const layerOf = (key) => /layers\.(\d+)/.exec(key)?.[1];

/** `folder` has config.json, tokenizer.json and model.safetensors. Only the first `layers` are written. */
export function writeGguf(folder, path, layers) {
  const [config, tokenizer] = ['config', 'tokenizer'].map((name) =>
    JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8')),
  );
  const file = readFileSync(join(folder, 'model.safetensors'));
  const start = 8 + Number(file.readBigUInt64LE());
  const stored = Object.entries(JSON.parse(file.toString('utf8', 8, start))).filter(
    ([key, { shape }]) => shape && Number(layerOf(key) ?? 0) < layers,
  );
  const heads = { q_proj: config.num_attention_heads, k_proj: config.num_key_value_heads };
  let offset = 0;
  const tensors = stored.map(([key, { shape, data_offsets: range }]) => {
    const layer = layerOf(key);
    const kind = key.split('.').at(-2);
    const name = `${layer ? `blk.${layer}.` : ''}${NAMES[kind]}.weight`;
    const data = floatsOf(file.subarray(start + range[0], start + range[1]), shape[0], heads[kind]);
    const info = Buffer.concat([string(name), u32(shape.length), ...shape.toReversed().map(u64), u32(0), u64(offset)]);
    offset += data.length;
    return { info, data };
  });
  const fields = fieldsOf({ ...config, num_hidden_layers: layers }, tokenizer).map(field);
  const counts = [u32(3), u64(tensors.length), u64(fields.length)];
  const header = Buffer.concat([Buffer.from('GGUF'), ...counts, ...fields, ...tensors.map(({ info }) => info)]);
  writeFileSync(path, Buffer.concat([header], Math.ceil(header.length / ALIGNMENT) * ALIGNMENT));
  for (const { data } of tensors) writeFileSync(path, data, { flag: 'a' });
}
