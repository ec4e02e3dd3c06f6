// What is taken out of a text or a value before one person reads it. The people are made up.
import { OtherPeople } from '../src/compliance/personal-data/other-people';
import { Claims, OwnDetails } from '../src/compliance/personal-data/own-details';
import { Screen } from '../src/compliance/personal-data/screen';

const HER = { name: 'Noah Brown', email: 'noah@example.com', phone: '555 010 0199', street: '12 Green Row' };

function screen() {
  const [claims, others] = [new Claims(), new OtherPeople()];
  claims.add([], HER);
  others.learn(
    {
      u7: HER,
      u8: { name: 'Noah Green', email: 'green@example.com', street: 'Lindenallee 5' },
      u9: { firstName: 'Will', lastName: 'Müller' },
      u10: { name: '王小明', phone: '555 010 0111' },
    },
    '',
  );
  others.staffIds.add('rita');
  const person: any = { texts: [], marks: [HER.email, HER.phone, HER.street] };
  return new Screen(new OwnDetails(person, new Set(['u7']), claims, new Claims()), others);
}

test.each([
  'I am Noah Brown, u7, of 12 Green Row. Write to NOAH@example.com, or ring (555) 010-0199.',
  'Will you send 2 green kites for 1,200.50 by 2027-03-14? Order #W1234567.',
  'I bought 2 kites on the way home.',
])('her own words stay: %s', (text) => expect(screen().words(text)).toBe(text));

test.each([
  ['Noah Green is my cousin.', '[withheld] is my cousin.'],
  ['ask will muller', 'ask [withheld]'],
  ['Is it for u8?', 'Is it for [withheld]?'],
  ['Copy in a.noah@example.com please', 'Copy in [withheld] please'],
  ['Ring +44 20 7946 0000.', 'Ring [withheld].'],
  ['Pay GB29 NWBK 6016 1331 9268 19.', 'Pay [withheld].'],
  ['Send it to 5 Elm Street, Apt 4, Ilsmere 40117, and hurry.', 'Send it to [withheld], and hurry.'],
  ['an Lindenallee 5 bitte', 'an [withheld] bitte'],
  ['My sister Ysolde Marl was born on 3 May 1990.', 'My sister [withheld] was born on [withheld].'],
  ['请告诉王小明一声', '请告诉[withheld]一声'],
  ['Checked by rita', 'Checked by [withheld]'],
  [`See ${'QUJD'.repeat(40)}`, 'See [withheld]'],
])("another's details go: %s", (text, shown) => expect(screen().words(text)).toBe(shown));

test.each([
  [{ item_id: '6469567736', pieces: '2000', name: 'Water Bottle', email_verified: true }, undefined],
  [
    { user_id: 'u7', shipping: { street: '5 Elm Street', city: 'Ilsmere' } },
    { user_id: 'u7', shipping: '[withheld]' },
  ],
  [
    { from: 'u7', to: 'u8', handledBy: 'Sam' },
    { from: 'u7', to: '[withheld]', handledBy: '[withheld]' },
  ],
  [{ note: '5550100123' }, { note: '[withheld]' }],
  [
    { 'green@example.com': 4, [HER.email]: 5 },
    { [HER.email]: 5, '[withheld]': 1 },
  ],
  [{ form: 'Name: Ysolde\nMail: y@example.com\nAllergy: nuts' }, { form: '[withheld]' }],
  [{ customer_id: 'c-never-seen', balance: 4 }, '[withheld]'],
])('%j', (value, shown) => expect(screen().value(value as any)).toEqual(shown ?? value));

test('long texts with no spaces or no end are screened whole', () => {
  for (const text of ['a.'.repeat(50_000), '1 '.repeat(50_000), 'Noah '.repeat(20_000)])
    expect(screen().words(`${text} green@example.com`)).not.toContain('green@');
});
