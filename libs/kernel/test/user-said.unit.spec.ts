import { StepMeter } from '../src/model/step-meter';
import { userSaid } from '../src/rules/sessions/user-said';

const chatter = (count: number) =>
  Array.from({ length: count }, (_, n) => `Where is my parcel number p${n}?`);
const said = (messages: string[], text: string, steps = 1_000_000) =>
  userSaid(messages, text, new StepMeter(steps));

/** In a short session, and in one that is long enough to be indexed. */
const answers = (message: string, text: string) => [
  said([message], text),
  said([...chatter(40), message], text),
];

test.each([
  ['bob@example.com', 'Mail BOB@Example.com.'],
  ['bob@example.com', 'to (bob@example.com), "bob@example.com"'],
  ['bob@example.com', "<bob@example.com> or 'bob@example.com'"],
  ['bob@example.com', "'bob@example.com'"],
  ['bob@example.com', 'ann@example.com,bob@example.com;eve@example.com'],
  ['bob@example.com', 'email:bob@example.com'],
  ['bob@example.com', 'not jim.bob@example.com but bob@example.com'],
  ['bob@example.com', '请发给bob@example.com谢谢'],
  ['bob@example.com', 'well...bob@example.com...thanks'],
  ['100', '$100'],
  ['100', 'Refund 100.'],
  ['100', '100, please'],
  ['100', 'a - 100 - b'],
  ['100', '❤️100'],
  ['100.50', '€100.50!'],
  ['#W123', 'order#W123?'],
  ['W123', 'order #W123'],
  ['no longer needed', 'It is NO LONGER NEEDED'],
  ['CAFE\u0301', 'the café'],
  ['ΟΔΟΣ', 'οδος 5'],
  ['/etc/hosts', 'read /etc/hosts.'],
  ['https://example.com/a', 'see https://example.com/a'],
  ['👍', 'ok👍'],
  ['long '.repeat(100) + 'end', `a ${'long '.repeat(150)}end`],
])('%j is said by %j', (text, message) => expect(answers(message, text)).toEqual([true, true]));

test.each([
  ['bob@example.com', 'jim.bob@example.com'],
  ['bob@example.com', 'jim+bob@example.com jim_bob@example.com jim-bob@example.com'],
  ['bob@example.com', "o'bob@example.com ébob@example.com"],
  ['bob@example.com', 'bob@example.com.au bob@example.community bob@example.com-mail.net'],
  ['example.com', 'xn--example.com bob@example.com www.example.com https://example.com example.com/a'],
  ['@example.com', 'bob@example.com'],
  ['bob', 'bob@example.com bobby bo\u00adbob'],
  ['bob@gmaıl.com', 'bob@gmail.com'],
  ['strasse.de', 'straße.de'],
  ['100', '1000 100.50 1,100 2-100 100,000 0.100 100k'],
  ['100', '-100 .100 1/100 1:100 2–100 1\u202f100 100万'],
  ['100.', '100.50'],
  ['cafe', 'café'],
  ['etc/hosts', '/etc/hosts'],
  ['/etc/hosts', '../etc/hosts ~/etc/hosts /srv/etc/hosts /etc/hosts.bak'],
  ['https', 'https://example.com'],
  ['张三', '张三丰'],
  ['\ud83d', '👍'],
  ['yes', 'eyes yesterday yes\u{1e5d0}'],
  ['', 'anything'],
  [' \n', 'a \n b'],
])('%j is not said by %j', (text, message) => expect(answers(message, text)).toEqual([false, false]));

test('a text does not span two messages, and a new message counts at once', () => {
  const messages = [...chatter(40), 'no longer', 'needed'];
  expect(said(messages, 'no longer needed')).toBe(false);
  messages.push('no longer needed');
  expect(said(messages, 'no longer needed')).toBe(true);
});

test('the charge is flat in a long session, and the same with a cold or a warm cache', () => {
  const price = (messages: () => string[], text: string) =>
    Array.from({ length: 8 }, (_, steps) => {
      try {
        return said(messages(), text, steps);
      } catch {
        return 'out of steps';
      }
    });
  const [short, long] = [chatter(40), chatter(10_000)];
  for (const text of ['number p39', 'parcel', 'parcel lost']) {
    const expected = price(() => [...short], text);
    expect(expected.at(-1)).toBe(text !== 'parcel lost');
    expect(price(() => short, text)).toEqual(expected);
    expect(price(() => long, text)).toEqual(expected);
  }
});

test('a search that finds many parts of words pays for each', () => {
  expect(() => said(['a'.repeat(100_000)], 'aa', 1000)).toThrow('out of steps');
});
