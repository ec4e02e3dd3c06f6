// What a card says of a tool by its name alone.
import type { CardTerms } from '@docket/events';
import type { Trigger } from '../../model/cards';
import { foldName } from '../resources/names';
import { matchesGlob, WILDCARD } from '../resources/pattern';
import { ActionFacts } from './card-facts';
import { verdictOn } from './card-triggers';
import { ACTION_FIELDS } from './trigger';

type Tools = Pick<CardTerms, 'bounded' | 'escalated' | 'forbidden'>;

/** Where an entry may go on to describe its action. AAP's library cuts at a colon, whether a space follows or not. */
const DESCRIPTION = /\s*[:(]|\s+[-–—#]\s/g;

const indexes = new WeakMap<readonly string[], { names: Map<string, string>; globs: [string, string][] }>();

/** The entry of `forbidden_actions` that rules a tool out, in any spelling of its name. */
export function forbiddingEntry(forbidden: readonly string[], tool: string): string | undefined {
  let index = indexes.get(forbidden);
  if (!index) {
    const pairs = forbidden.flatMap((entry) => namesIn(entry).map((name): [string, string] => [name, entry]));
    index = { names: new Map(pairs), globs: pairs.filter(([name]) => name.includes(WILDCARD)) };
    indexes.set(forbidden, index);
  }
  const name = foldName(tool);
  return index.names.get(name) ?? index.globs.find(([glob]) => matchesGlob(glob, name))?.[1];
}

/** Moves each tool to the strictest list that applies to it, whatever its parameters. `others` are in no list yet. */
export function narrowedTools(
  { bounded, escalated, forbidden }: Tools,
  triggers: readonly { action: string; parsed: Trigger }[],
  others: string[] = [],
): Tools {
  const firingTo = (action: string): ((name: string) => boolean) => {
    const clauses = triggers
      .filter((each) => each.action === action)
      .flatMap(({ parsed }) =>
        parsed.filter((tests) => tests.every(({ field }) => ACTION_FIELDS.includes(field))),
      );
    return (name) =>
      verdictOn(clauses, new ActionFacts({ type: 'execute', names: [name], parameters: {} }, Infinity)) ===
      true;
  };
  const [isEscalated, isDenied] = [firingTo('escalate'), firingTo('deny')];
  const named = [...new Set([...bounded, ...escalated, ...others])];
  const never = new Set([
    ...forbidden,
    ...named.filter((name) => forbiddingEntry(forbidden, name) !== undefined || isDenied(name)),
  ]);
  const needsPerson = new Set([...escalated, ...bounded.filter(isEscalated)]);
  return {
    bounded: bounded.filter((name) => !never.has(name) && !needsPerson.has(name)),
    escalated: [...needsPerson].filter((name) => !never.has(name)),
    forbidden: [...never],
  };
}

/** Every tool that an entry could be meant to name: "pay:moves money", "pay, refund" and "tool:pay" all name `pay`. */
function namesIn(entry: string): string[] {
  const whole = foldName(entry);
  const text = whole.replace(/^tool:/, '');
  const heads = [...text.matchAll(DESCRIPTION)].map(({ index }) => text.slice(0, index));
  const listed = (heads[0] ?? text).split(/[,;|]/).map((name) => name.trim());
  return [whole, text, ...heads, ...listed];
}
