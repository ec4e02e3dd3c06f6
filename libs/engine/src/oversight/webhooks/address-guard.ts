import { BlockList, isIP } from 'node:net';
import { SettingsError } from '../../core/config/settings';

/** What the public internet does not route: private, local, reserved, multicast, and clouds' own services. */
const SPECIAL_IPV4 = networksOf(
  '0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 ' +
    '192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3',
);
/** Everything outside this is special, which takes in most of the forms that wrap an IPv4 address. */
const GLOBAL_IPV6 = networksOf('2000::/3');
/** Teredo and 6to4 wrap one too; the others are for documentation. */
const SPECIAL_IPV6 = networksOf('2001::/23 2001:db8::/32 2002::/16 3fff::/20');

function networksOf(text: string): BlockList {
  const networks = new BlockList();
  for (const network of text.split(/[\s,]+/).filter(Boolean)) {
    const [, address = '', prefix] = /^([^/]+)(?:\/(\d+))?$/.exec(network) ?? [];
    const bits = { 4: 32, 6: 128 }[isIP(address)];
    if (bits === undefined || Number(prefix ?? bits) > bits) {
      throw new SettingsError(
        `DOCKET_WEBHOOK_NETWORKS takes addresses or networks, such as 10.2.0.0/16,::1; it has ${JSON.stringify(network)}.`,
      );
    }
    networks.addSubnet(address, Number(prefix ?? bits), bits === 32 ? 'ipv4' : 'ipv6');
  }
  return networks;
}

export const PRIVATE_ADDRESS = "is private, and the server's DOCKET_WEBHOOK_NETWORKS does not allow it";

/** Keeps webhooks from being aimed at the server's own network. It resolves nothing itself. */
export class AddressGuard {
  private readonly allowed: BlockList;

  constructor(allowedNetworks = '') {
    this.allowed = networksOf(allowedNetworks);
  }

  allows(address: string): boolean {
    switch (isIP(address)) {
      case 4:
        return this.allowed.check(address, 'ipv4') || !SPECIAL_IPV4.check(address, 'ipv4');
      case 6:
        return (
          this.allowed.check(address, 'ipv6') ||
          (GLOBAL_IPV6.check(address, 'ipv6') && !SPECIAL_IPV6.check(address, 'ipv6'))
        );
      default:
        return false;
    }
  }

  /** Whether a URL's host is refused as it stands. Any other name is judged by what it resolves to. */
  refusesHost({ hostname }: URL): boolean {
    if (/(^|\.)localhost\.?$/.test(hostname)) return !this.allows('127.0.0.1') && !this.allows('::1');
    const address = hostname.replace(/^\[|\]$/g, '');
    return isIP(address) !== 0 && !this.allows(address);
  }
}
