import { zip } from '../src/compliance/audit-package/zip';

const END_OF_DIRECTORY = 'PK\x05\x06';

test('a file that fails partway fails the archive, which is then left without its directory', async () => {
  function* failing() {
    yield 'a beginning';
    throw new Error('erased');
  }
  const later = jest.fn(() => ['never']);
  let written = '';
  const reading = async () => {
    for await (const bytes of zip(
      [
        ['a', failing],
        ['b', later],
      ],
      new Date(),
    ))
      written += bytes.toString('latin1');
  };
  await expect(reading()).rejects.toThrow('erased');
  expect(written).not.toContain(END_OF_DIRECTORY);
  expect(later).not.toHaveBeenCalled();
});
