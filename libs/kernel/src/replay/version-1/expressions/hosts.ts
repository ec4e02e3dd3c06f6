// Version 1's time functions answered by the Node that ran them, and no ledger says which that was.
// The machine's own zone played no part, since the `docket` command set TZ to UTC.
import currentData from 'moment-timezone/data/packed/latest.json';
import earlierData from 'moment-timezone-2026a/data/packed/latest.json';
import { tz, type MomentZone } from 'moment-timezone';
import { coveredInstant } from '../../../rules/expressions/time';

/** How far a zone's clocks are ahead of UTC at an instant, in milliseconds. */
export type Zone = (timeMs: number) => number;

export interface Host {
  /** Node 20 wrote the hour after midnight as 24, which made it the next day. */
  isNode20: boolean;
  zoneNamed: (name: string) => Zone | undefined;
}

/** Node knows these names, which the IANA database does not. */
const ALIASES = `Australia/Darwin|ACT Australia/Sydney|AET America/Argentina/Buenos_Aires|AGT Africa/Cairo|ART
  America/Anchorage|AST America/Sao_Paulo|BET Asia/Dhaka|BST Africa/Maputo|CAT America/St_Johns|CNT America/Chicago|CST
  Asia/Shanghai|CTT Africa/Nairobi|EAT Europe/Paris|ECT America/Indiana/Indianapolis|IET Asia/Kolkata|IST Asia/Tokyo|JST
  Pacific/Apia|MIT Asia/Yerevan|NET Pacific/Auckland|NST Asia/Karachi|PLT America/Phoenix|PNT America/Puerto_Rico|PRT
  America/Los_Angeles|PST Pacific/Guadalcanal|SST Asia/Ho_Chi_Minh|VST America/Los_Angeles|US/Pacific-New
  America/Regina|Canada/East-Saskatchewan`.split(/\s+/);

// Its declared type says that it is a function.
const { Zone: PackedZone } = tz as unknown as { Zone: new (packed: string) => MomentZone };

function zonesIn(data: { zones: string[]; links: string[] }): Host['zoneNamed'] {
  const zones = new Map<string, Zone | undefined>();
  for (const packed of data.zones) {
    let zone: MomentZone | undefined;
    zones.set(packed.slice(0, packed.indexOf('|')).toLowerCase(), (timeMs) => {
      zone ??= new PackedZone(packed);
      return -Math.round(zone.utcOffset(coveredInstant(timeMs)) * 60) * 1000;
    });
  }
  for (const link of [...data.links, ...ALIASES]) {
    const [name = '', alias = ''] = link.toLowerCase().split('|');
    zones.set(alias, zones.get(name));
  }
  return (name) => zones.get(name.toLowerCase());
}

const [earlierZones, currentZones] = [zonesIn(earlierData), zonesIn(currentData)];

/** The first is the usual one: Node 20, with the zones that it last had. */
const HOSTS: Host[] = [
  { isNode20: true, zoneNamed: earlierZones },
  { isNode20: false, zoneNamed: earlierZones },
  { isNode20: false, zoneNamed: currentZones },
];

// A decision is synchronous, so one slot is enough. These have answered alike so far, and the first is being played.
let alike: Host[] | undefined;

/** What the host that is being played answers. */
export function askHost(answer: (host: Host) => number): number {
  const hosts = alike ?? HOSTS.slice(0, 1);
  const answers = hosts.map(answer);
  if (alike) alike = hosts.filter((_, index) => Object.is(answers[index], answers[0]));
  return answers[0] ?? NaN;
}

/** Decides as the usual host did, and then once for each group of hosts that was given other answers. */
export function inEachReading<T>(decide: () => T): [T, ...T[]] {
  let remaining = HOSTS;
  const play = (): T => {
    alike = remaining;
    const result = decide();
    const played = alike;
    remaining = played === remaining ? [] : remaining.filter((host) => !played.includes(host));
    return result;
  };
  try {
    const results: [T, ...T[]] = [play()];
    while (remaining.length > 0) results.push(play());
    return results;
  } finally {
    alike = undefined;
  }
}
