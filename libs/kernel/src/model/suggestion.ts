import { closest, distance } from 'fastest-levenshtein';

/** No name is longer, and the distance between two texts takes quadratic time. */
const MAX_NAME_LENGTH = 256;

/** Says what was probably meant, if anything is near. */
export function suggestion(name: string, known: Iterable<string>): string {
  const spellings = new Map([...known].map((each) => [each.toLowerCase(), each]));
  if (spellings.size === 0) return '';
  const typed = name.slice(0, MAX_NAME_LENGTH).toLowerCase();
  const nearest = closest(typed, [...spellings.keys()]);
  const isNear = distance(typed, nearest) <= Math.max(2, typed.length / 3);
  return isNear ? ` Did you mean ${JSON.stringify(spellings.get(nearest))}?` : '';
}
