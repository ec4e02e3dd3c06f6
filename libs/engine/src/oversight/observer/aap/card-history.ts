import { decodeEvent, findEvent, type LedgerEvent } from '@docket/events';
import { nodeAt } from '@docket/json';
import type { History, WorkspaceLedger } from '@docket/ledger';
import type { Trace } from './trace';

/** A trace dated this little before the card that it cites was set comes from a slow or coarse clock. */
const CLOCK_LAG_MS = 60_000;

type CardSet = LedgerEvent<'CardSet'>;

/**
 * Follows an agent's cards back from the `latest`. A card is in force from when it was set. For a time
 * before the first was set, the cards' own `issued_at` decide.
 */
export async function cardInForce(
  { history, calendar }: WorkspaceLedger,
  latest: number,
  { timestamp, card_id }: Trace,
): Promise<CardSet | undefined> {
  const later: CardSet[] = [];
  let inForce: CardSet | undefined;
  for (let position: number | undefined = latest; position !== undefined;) {
    const events = await commandAt(history, position);
    const card = findEvent(events, 'CardSet');
    if (events.some(({ time }) => calendar.dateOf(time) <= timestamp)) {
      inForce = card;
      break;
    }
    if (card) later.push(card);
    position = findEvent(events, 'CardSuperseded')?.data.previous;
    if (position === undefined) inForce = lastIssuedBy(timestamp, later);
  }

  const isCited = (card: CardSet | undefined): boolean => nodeAt(card?.content.card, ['card_id']) === card_id;
  const isJustAhead = ({ time }: CardSet): boolean =>
    Date.parse(calendar.dateOf(time)) - Date.parse(timestamp) <= CLOCK_LAG_MS;
  return isCited(inForce) ? inForce : (later.filter(isJustAhead).findLast(isCited) ?? inForce);
}

/** An input, and its first conclusion if it has one. */
async function commandAt(history: History, position: number): Promise<LedgerEvent[]> {
  const events = (await history.readAt([position, position + 1])).map(decodeEvent);
  return events.filter((event) => (event.cause ?? event.position) === position);
}

/** `cards` are the latest set first, and so that one wins a tie. */
function lastIssuedBy(time: string, cards: CardSet[]): CardSet | undefined {
  const issued = cards.filter(({ data }) => data.issuedAt <= time);
  return issued.sort((a, b) => Date.parse(b.data.issuedAt) - Date.parse(a.data.issuedAt))[0];
}
