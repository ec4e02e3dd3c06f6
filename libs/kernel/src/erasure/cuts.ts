// Where Docket itself cut a string short. Half an address may stand before the cut, and must go too.
import type { EventType } from '@docket/events';
import { secretTokensIn, type Path } from '@docket/json';
import { TOKEN } from '../model/erasure-tokens';
import { CUT_MARK } from '../model/limits';

/** Release 0.1.0 cut an error at this length and left no mark. */
const ERROR_LENGTH = 2000;
const CLAIM_LENGTH = 256;
/** The content of these is in Docket's own words, where an ellipsis ends a shortened quotation. */
const EXPLAINING: readonly EventType[] = ['ProposalDecided', 'RuleJudged'];

/** The places in a string of an event's content at which a cut may have fallen, in order. */
export function cutsIn(type: EventType, [field]: Path, text: string): number[] {
  if (EXPLAINING.includes(type)) return [...text.matchAll(/\.{3,}|…/g)].map(({ index }) => index);
  if (type === 'PersonIdentified') return wasCutAt(CLAIM_LENGTH, text) ? [text.length] : [];
  if (type !== 'OutcomeReported') return [];
  if (text.endsWith(CUT_MARK)) return [text.length - CUT_MARK.length];
  return field === 'detail' && wasCutAt(ERROR_LENGTH, text) ? [text.length] : [];
}

/** An earlier erasure, or the redaction of a secret, will have changed the length. */
function wasCutAt(length: number, text: string): boolean {
  return (
    text.length === length ||
    (text.length > length / 4 && (TOKEN.test(text) || secretTokensIn(text).length > 0))
  );
}
