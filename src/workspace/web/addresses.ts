// Which addresses a name stands for, and which of them are not on the public internet.
import { lookup } from 'node:dns/promises';
import { BlockList, isIPv6 } from 'node:net';
import type { ResolveHost } from '../workspace';

function blockList(...subnets: string[]): BlockList {
  const list = new BlockList();
  for (const [network = '', bits] of subnets.map((subnet) => subnet.split('/')))
    list.addSubnet(network, Number(bits), isIPv6(network) ? 'ipv6' : 'ipv4');
  return list;
}

const PRIVATE_V4 = blockList(
  ...['0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16', '172.16.0.0/12'],
  ...['192.0.0.0/24', '192.168.0.0/16', '198.18.0.0/15', '224.0.0.0/3'],
  // Azure's virtual machines reach their platform here.
  '168.63.129.16/32',
);
const GLOBAL_V6 = blockList('2000::/3');
/** Teredo and 6to4 carry an IPv4 address, which may be a private one. */
const TUNNELS = blockList('2001::/32', '2002::/16');

export const isPrivateAddress = (address: string): boolean =>
  isIPv6(address) ? !GLOBAL_V6.check(address, 'ipv6') || TUNNELS.check(address, 'ipv6') : PRIVATE_V4.check(address);

export const resolveHost: ResolveHost = async (name) =>
  (await lookup(name, { all: true })).map(({ address }) => ({ address, isPrivate: isPrivateAddress(address) }));
