// Whether the user said a text: in any letter case, and not just as part of a longer word, address or number.
import type { StepMeter } from '../../model/step-meter';
import { lowerCased } from '../expressions/unicode';
import { isBoundary, wordsOf } from './word-boundaries';

/** Fewer messages are simply searched in turn, which spares most sessions the memory of an index. */
const MIN_INDEXED_MESSAGES = 32;
/** `indexOf` takes linear time only for a text of up to 250 characters. */
const MAX_OPENING = 200;
const CHARACTERS_PER_STEP = { folded: 8, searched: 256 };

/** One session's messages in lower case. What is charged depends on the messages alone, never on when this was built. */
class Transcript {
  readonly texts: string[] = [];
  private indexed = 0;
  private textsByWord: Map<string, string[]> | undefined;

  catchUp(messages: readonly string[]): void {
    for (const message of messages.slice(this.texts.length)) this.texts.push(lowerCased(message));
  }

  /** Each word of a text that was said is a whole word of that message, so its rarest word narrows the search. */
  candidatesFor(sought: string): readonly string[] {
    if (this.texts.length < MIN_INDEXED_MESSAGES) return this.texts;
    const index = this.index();
    return wordsOf(sought)
      .map((word) => index.get(word) ?? [])
      .reduce((fewest, texts) => (texts.length < fewest.length ? texts : fewest), this.texts);
  }

  private index(): Map<string, string[]> {
    const index = (this.textsByWord ??= new Map<string, string[]>());
    for (const text of this.texts.slice(this.indexed)) {
      for (const word of wordsOf(text)) {
        const texts = index.get(word);
        if (!texts) index.set(word, [text]);
        else if (texts.at(-1) !== text) texts.push(text);
      }
    }
    this.indexed = this.texts.length;
    return index;
  }
}

const transcripts = new WeakMap<readonly string[], Transcript>();

/** `messages` must only ever be appended to. A blank text is never said. */
export function userSaid(messages: readonly string[], text: string, meter: StepMeter): boolean {
  meter.charge(1 + Math.floor(text.length / CHARACTERS_PER_STEP.folded));
  if (messages.length === 0 || text.trim() === '') return false;
  let transcript = transcripts.get(messages);
  if (!transcript) transcripts.set(messages, (transcript = new Transcript()));
  transcript.catchUp(messages);
  const sought = lowerCased(text);
  return transcript.candidatesFor(sought).some((message) => holds(message, sought, meter));
}

function holds(message: string, sought: string, meter: StepMeter): boolean {
  const chargeFor = ({ length }: string): void =>
    meter.charge(1 + Math.floor(length / CHARACTERS_PER_STEP.searched));
  chargeFor(message);
  const opening = sought.slice(0, MAX_OPENING);
  for (let at = message.indexOf(opening); at !== -1; at = message.indexOf(opening, at + 1)) {
    chargeFor(sought);
    if (message.startsWith(sought, at) && isBoundary(message, at) && isBoundary(message, at + sought.length))
      return true;
  }
  return false;
}
