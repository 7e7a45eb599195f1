import { expect, test } from 'vitest';
import { blockedIn, describeBlocked } from '../../../src/sandbox/blocked';

const layout = { write: ['/tree'], readOnly: [], hidden: ['/home/ann/.npmrc'], readable: [], env: {} };
const found = (output) =>
  blockedIn('test', output, { layout, cwd: '/tree', home: '/home/ann', withheld: [], ownPorts: [] });

// As tsx and Python 3.11 print them in the sandbox.
const TSX = 'Error: listen EPERM: operation not permitted /tmp/muster-sandbox-EA6zRp/tmp/tsx-0/18.pipe';
const FORKSERVER = `  File "/usr/lib/python3.11/socket.py", line 232, in __init__
    _socket.socket.__init__(self, family, type, proto, fileno)
PermissionError: [Errno 1] Operation not permitted`;

test.for([
  ['node --import tsx', TSX],
  ['start method spawn', FORKSERVER],
])('a model is told of %s, which needs no Unix socket', ([advice, output]) => {
  expect(found(output)).toContainEqual({ kind: 'socket', target: 'a Unix socket' });
  expect(describeBlocked(found(output))).toContain(advice);
});

test.for([
  ['npm error code E401', true],
  ['curl: (22) The requested URL returned error: 401', true],
  ['ERROR: HTTP error 401 while getting http://mirror.test/a.whl', true],
  ['1 failed, 401 passed in 2.1s', false],
  ['tests/test_signer.py:401: AssertionError', false],
])('"%s" asks for a token: %s', ([output, asks]) => {
  expect(found(output)).toEqual(asks ? [{ kind: 'read', target: '~/.npmrc' }] : []);
});
