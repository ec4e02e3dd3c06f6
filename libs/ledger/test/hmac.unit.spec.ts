import { createHmac } from 'node:crypto';
import { hmacWith } from '../src/hmac';

test("the HMAC is Node's", () => {
  const key = Buffer.alloc(32, 'a key');
  for (const message of ['', 'é'.repeat(100), '\ud800', Buffer.alloc(300, 'bytes')])
    expect(hmacWith(key)(message)).toEqual(createHmac('sha256', key).update(message).digest());
});
