// The guard is tested as a function. Requests go only to the tests' own receivers, and no name is really resolved.
import { eventually } from '@test/api';
import { answerWith, hang, startReceiver, type Answer } from '@test/receiver';
import { AddressGuard } from '../../../libs/engine/src/oversight/webhooks/address-guard';
import { afterFailure, isDue, type Progress } from '../../../libs/engine/src/oversight/webhooks/progress';
import { readReceiverUrl } from '../../../libs/engine/src/oversight/webhooks/receiver-url';
import { WebhookSender } from '../src/oversight/webhooks/sender';

const words = (text: string) => text.trim().split(/\s+/);

describe('the address guard', () => {
  const strict = new AddressGuard();

  test('refuses what the internet does not route, in every wrapping', () => {
    const special = words(`
      0.0.0.0 10.0.0.1 100.64.0.1 100.127.255.255 127.0.0.1 127.255.0.9 169.254.0.1 172.16.0.1 172.31.255.255
      192.0.0.9 192.168.1.1 198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd12::1 fec0::1 ff02::1
      ::ffff:127.0.0.1 ::ffff:a00:1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001:0:a00:1:: 2001:db8::1 no-address
      168.63.129.16 192.88.99.1 240.0.0.1 3fff::1 4000::1 1000::1 2001:1ff::1 010.0.0.1 8.8`);
    expect(special.filter((address) => strict.allows(address))).toEqual([]);
  });

  test('allows the public addresses on either side of those', () => {
    const open = words(
      '9.255.255.255 11.0.0.0 100.128.0.0 172.15.255.255 172.32.0.0 223.255.255.255 2001:200:: 2a00::1',
    );
    expect(open.filter((address) => !strict.allows(address))).toEqual([]);
  });

  test('allows the networks in the settings, and no others', () => {
    const guard = new AddressGuard('10.2.0.0/16, 127.0.0.1,fd00:1::/32');
    const addresses = words('10.2.9.9 10.3.0.0 127.0.0.1 127.0.0.2 fd00:1::5 fd00:2::5 ::1');
    expect(addresses.filter((address) => guard.allows(address))).toEqual([
      '10.2.9.9',
      '127.0.0.1',
      'fd00:1::5',
    ]);
  });

  test.each(['intranet', '10.0.0.0/33', '10.0.0.0/', '10.0.0/8', '::1/129', '*'])(
    'the setting %s is refused',
    (text) => {
      expect(() => new AddressGuard(text)).toThrow(`it has "${text}"`);
    },
  );

  test.each([
    ...words('127.1 0x7f.1 2130706433 0177.0.0.1 127.0.0.1. [::ffff:7f00:1] [::] LOCALHOST a.localhost.').map(
      (host) => [`http://${host}/`, 'is private'],
    ),
    ['file:///hook', 'starts with https://'],
    ['receiver.test/hook', 'starts with https://'],
    ['https://me:word@receiver.test/', 'no user name'],
    ['https://receiver.test/#part', 'after #'],
  ])('the URL %s is refused', (url, cause) => {
    expect(() => readReceiverUrl(url!, strict)).toThrow(cause);
  });
});

describe('sending', () => {
  const toLoopback = async () => [{ address: '127.0.0.1', family: 4 }];
  const send = (receiver: string, networks = '127.0.0.1', timeoutMs?: number) =>
    new WebhookSender(new AddressGuard(networks), toLoopback, timeoutMs).send(
      { receiver, path: '/' },
      { headers: {}, body: '{}' },
      new AbortController().signal,
    );

  test('a name is judged by the address that it resolves to, and that address is the one used', async () => {
    const { url, port, requests } = await startReceiver();
    const name = `receiver.test:${port}`;
    for (const receiver of [url, `http://${name}`, `https://${name}`])
      expect(await send(receiver, '')).toEqual({ cause: expect.stringContaining('is private') });
    expect(requests).toEqual([]);
    expect(await send(`http://${name}`)).toBeUndefined();
    expect(requests).toMatchObject([{ headers: { host: name, 'content-length': '2' } }]);
  });

  test('a redirect is a failure, and is not followed', async () => {
    const elsewhere = await startReceiver();
    const { url } = await startReceiver(answerWith(307, { location: elsewhere.url }));
    expect(await send(url)).toEqual({ cause: 'The receiver answered 307, and redirects are not followed.' });
    expect(elsewhere.requests).toEqual([]);
  });

  test.each<[string, Answer, object | undefined]>([
    ['never ends its body', (response) => response.writeHead(202).write('.'), undefined],
    [
      'asks for a pause',
      answerWith(429, { 'retry-after': '90' }),
      { cause: 'The receiver answered 429.', retryAfterMs: 90_000 },
    ],
    [
      'hangs up',
      (response) => response.destroy(),
      { cause: expect.stringContaining('closed with no answer') },
    ],
    [
      'speaks no HTTP',
      (response) => response.socket!.end('said the receiver'),
      { cause: 'The request failed (HPE_INVALID_CONSTANT).' },
    ],
    [
      'switches protocols',
      answerWith(101, { connection: 'upgrade', upgrade: 'x' }),
      { cause: expect.any(String) },
    ],
  ])('a receiver that %s leaves no connection open', async (_, answer, failure) => {
    const receiver = await startReceiver(answer);
    expect(await send(receiver.url)).toEqual(failure);
    await eventually(async () => expect(await receiver.connections()).toBe(0));
  });

  test('a receiver that hangs is given up on', async () => {
    const receiver = await startReceiver(hang);
    expect(await send(receiver.url, '127.0.0.1', 50)).toEqual({
      cause: 'There was no answer within 0.05 seconds.',
    });
    await eventually(async () => expect(await receiver.connections()).toBe(0));
  });
});

describe('the wait after a failure', () => {
  const failed = (failures: number, retryAfterMs?: number, jitter = 0): Progress =>
    afterFailure(
      { cursor: { next: 1, leafHash: '' }, delivered: 0, failures },
      { cause: '', retryAfterMs },
      0,
      jitter,
    );

  test('doubles up to five minutes', () => {
    expect([0, 1, 2, 8, 9, 5000].map((failures) => failed(failures).retryAtMs)).toEqual([
      1000, 2000, 4000, 256_000, 300_000, 300_000,
    ]);
    expect(failed(0, undefined, 1).retryAtMs).toBe(800);
  });

  test('heeds Retry-After within that bound', () => {
    expect([0, 60_000, 1e9].map((ms) => failed(0, ms).retryAtMs)).toEqual([1000, 60_000, 300_000]);
  });

  test('does not last for ever if the clock goes back', () => {
    expect([999, 1000, -86_400_000].map((nowMs) => isDue(failed(0), nowMs))).toEqual([false, true, true]);
  });
});
