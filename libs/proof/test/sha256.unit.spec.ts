import { createHash } from 'node:crypto';
import { sha256 } from '../src/sha256';

test.each([0, 1, 1359, 1361, 4080, 5000])(
  'parts are hashed as one message, with %i wide characters',
  (count) => {
    const [salt, text] = [Buffer.alloc(16, 7), '€'.repeat(count)];
    expect(sha256(salt, text)).toEqual(createHash('sha256').update(salt).update(text).digest());
  },
);
