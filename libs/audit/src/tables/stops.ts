import type { LedgerEvent } from '@docket/events';
import { overlaps, spaced, type Row, type Table } from './table';

type Stop = Row & { time: string; endedAt?: string };

export const stops: Table = {
  file: 'tables/stops.csv',
  about:
    'Each suspension, revocation and halt that began in the period, and each earlier suspension or halt that lasted into it.',
  facts: [
    ...['event', 'time', 'subject', 'standing', 'trigger', 'orderedBy', 'orderEvent', 'evidence'],
    ...['endedAt', 'endEvent', 'endedBy', 'endedAs'],
  ],
  words: ['orderedByName', 'endedByName', 'reason'],
  reads: ({ type }) => type === 'TransitionOrdered' || type === 'ObserverTransitioned',
  begin(scope) {
    const all: Stop[] = [];
    const inForce = new Map<string, Stop>();
    let lastOrder: LedgerEvent | undefined;
    return {
      add(event) {
        const { type, position, time, cause, data } = event;
        if (type === 'TransitionOrdered') lastOrder = event;
        if (type !== 'ObserverTransitioned') return [];
        const { subject, to, trigger, evidence } = data;
        const order = lastOrder?.position === cause ? lastOrder : undefined;
        const ending = { endedAt: time, endEvent: position, endedBy: order?.actor, endedAs: to };
        Object.assign(inForce.get(subject) ?? {}, ending);
        inForce.delete(subject);
        if (to === 'ACTIVE') return [];
        const stop = {
          ...{ event: position, time, subject, standing: to, trigger, evidence: spaced(evidence) },
          ...{ orderedBy: order?.actor, orderEvent: order?.position },
        };
        inForce.set(subject, stop);
        all.push(stop);
        return [];
      },
      // A revocation never ends, and would be in every later package.
      finish: () =>
        all.filter(({ time, standing, endedAt }) =>
          overlaps(scope, time, standing === 'REVOKED' ? time : endedAt),
        ),
    };
  },
};
