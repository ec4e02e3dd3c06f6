import { nameAmong } from '../src/domain/names';

const person = (digit: string, name: string | null, email: string | null = null) => ({
  id: `person-${digit.repeat(20)}`,
  name,
  email,
});

test('a name stands alone unless it could be taken for another', () => {
  const everyone = [
    person('1', 'Ada Example', 'ada@example.com'),
    person('2', 'Sam Sample', 'sam@example.com'),
    person('3', 'sam\u200b  sample'),
    person('4', 'Admin', 'other@example.com'),
    person('5', 'Docket'),
    person('6', null),
    { id: 'admin', name: null, email: null },
  ];
  expect([...everyone, { id: '$kernel' }].map(({ id }) => nameAmong(everyone, id))).toEqual([
    'Ada Example',
    'Sam Sample (sam@example.com)',
    'sam\u200b  sample (333333)',
    'Admin (other@example.com)',
    'Docket (555555)',
    'Person 666666',
    'admin',
    'Docket',
  ]);
});
