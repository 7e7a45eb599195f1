import { expect, test } from 'vitest';
import { bytesInRequest } from '../../../src/models/usage';
import { builtInTools } from '../../../src/tools';

test('a request measures as long as its JSON, also the second time', () => {
  const tools = builtInTools({ shell: { name: 'bash' } }).map(({ name, inputSchema }) => ({ name, inputSchema }));
  const request = { messages: [{ role: 'user', text: 'Grüße' }], tools };
  const bytes = Buffer.byteLength(JSON.stringify(request));
  expect([bytesInRequest(request), bytesInRequest(request)]).toEqual([bytes, bytes]);
});
