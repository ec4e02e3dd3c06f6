import type { Count, Counter } from './counter';

/** Each time that one person's data was gathered, as it is to answer an access request. */
export function countPersonalData({ tally }: Count): Counter {
  return {
    add({ type, position }, isInside) {
      if (isInside && type === 'PersonalDataGathered') tally.list('personalData/gathered', position);
    },
  };
}
