import { BlockList, isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { SettingsError } from '../../core/config/settings';

/** Azure serves each of its machines at this address, which is otherwise a public one. */
const AZURE_PLATFORM = '168.63.129.16';
/** Nothing outside this is routed, though `ipaddr.js` calls what is unassigned "unicast". */
const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');

function isPublic(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.parse(address);
  if (parsed.range() !== 'unicast') return false;
  return parsed instanceof ipaddr.IPv6 ? parsed.match(GLOBAL_IPV6) : address !== AZURE_PLATFORM;
}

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
    const version = isIP(address);
    return (
      version !== 0 && (this.allowed.check(address, version === 4 ? 'ipv4' : 'ipv6') || isPublic(address))
    );
  }

  /** Whether a URL's host is refused as it stands. Any other name is judged by what it resolves to. */
  refusesHost({ hostname }: URL): boolean {
    if (/(^|\.)localhost\.?$/.test(hostname)) return !this.allows('127.0.0.1') && !this.allows('::1');
    const address = hostname.replace(/^\[|\]$/g, '');
    return isIP(address) !== 0 && !this.allows(address);
  }
}
