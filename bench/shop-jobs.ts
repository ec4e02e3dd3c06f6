// The jobs that read the whole of a shop's long ledger: gathering a person's data, erasing it, and retention.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Effort } from './gate';
import { post, startServer } from './load';
import { measureBesideGate, type JobFigures } from './long-job';
import { idOf, Shop } from './shop';

const PERSON = { onBehalfOf: [idOf(7)], records: [`tree:shop/users/${idOf(7)}`] };
/** Node's flags for a server that lives three days from now. */
const LATER = ['--import', 'data:text/javascript,const{now}=Date;Date.now=()=>now()+3*864e5'];

export interface ShopJob {
  nodeFlags?: string[];
  /** `folder` is given if the ledger is in it. */
  measure(shop: Shop, roundSeconds: number, folder?: string): Promise<JobFigures<object>>;
}

export const GATHERING: ShopJob = {
  async measure(shop, roundSeconds) {
    const mutation = 'mutation ($person: PersonInput!) { job: startGathering(person: $person) { id } }';
    const order = { mutation, variables: { person: PERSON } };
    const figures = await measureBesideGate<{ found: boolean; counts: object }>(shop, order, roundSeconds);
    if (!figures.result.found) throw new Error('The gathering found nothing.');
    return { ...figures, result: figures.result.counts };
  },
};

export const ERASURE: ShopJob = {
  async measure(shop, roundSeconds) {
    const mutation = `mutation ($onBehalfOf: [String!], $records: [String!]) {
      job: startErasure(onBehalfOf: $onBehalfOf, records: $records, reason: "benchmark") { id } }`;
    const figures = await measureBesideGate<{ events: number }>(
      shop,
      { mutation, variables: PERSON },
      roundSeconds,
    );
    if (figures.result.events === 0) throw new Error('The erasure erased nothing.');
    return { ...figures, result: { erasedEvents: figures.result.events } };
  },
};

export const RETENTION: ShopJob = {
  nodeFlags: LATER,
  async measure(shop, roundSeconds, folder) {
    const ledgerMb = (): number | undefined =>
      folder === undefined ? undefined : statSync(join(folder, 'ledger.db')).size / 1e6;
    await post(shop.admin, 'mutation { setRetention(days: 1, reason: "benchmark") { days } }');
    const ledgerMbBefore = ledgerMb();
    const figures = await measureBesideGate<{ events: number; spaceWarning?: string }>(
      shop,
      { mutation: 'mutation { job: startRetention { id } }' },
      roundSeconds,
    );
    const { events, spaceWarning } = figures.result;
    if (events === 0 || spaceWarning) throw new Error(spaceWarning ?? 'The sweep dropped nothing.');
    return { ...figures, result: { droppedEvents: events, ledgerMbBefore, ledgerMbAfter: ledgerMb() } };
  },
};

/** On a server that is started anew, so that its memory owes nothing to growing the ledger. */
export async function measureShopJob(
  job: ShopJob,
  folder: string,
  databaseUrl: string | undefined,
  effort: Effort,
): Promise<JobFigures<object>> {
  let server = await startServer(folder, databaseUrl);
  try {
    const grown = await Shop.create(server.url, 'shop');
    await grown.growTo(effort.ledgerSizes[1]);
    await server.stop();
    server = await startServer(folder, databaseUrl, job.nodeFlags);
    const { url } = server;
    const shop = new Shop({ ...grown.admin, url }, { ...grown.agent, url });
    return await job.measure(shop, effort.seconds, databaseUrl === undefined ? folder : undefined);
  } finally {
    await server.stop();
  }
}
