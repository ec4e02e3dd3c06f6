// SHA-256, as in FIPS 180-4. A browser's own answers only by a promise, and each node of the tree waits for the last.

const BLOCK_BYTES = 64;
const LENGTH_BYTES = 8;

const PRIMES = Array.from({ length: 310 }, (_, index) => index + 2).filter((number, _, all) =>
  all.every((divisor) => divisor >= number || number % divisor !== 0),
);
const first32BitsOfFraction = (root: number): number => Math.floor((root % 1) * 2 ** 32);
const INITIAL = Int32Array.from(PRIMES.slice(0, 8), (prime) => first32BitsOfFraction(Math.sqrt(prime)));
const ROUND_CONSTANTS = Int32Array.from(PRIMES, (prime) => first32BitsOfFraction(Math.cbrt(prime)));

// Used again by each call, since making them costs more than hashing does.
const state = new Int32Array(8);
const schedule = new Int32Array(64);
const tail = new Uint8Array(2 * BLOCK_BYTES);
const tailView = new DataView(tail.buffer);

export function sha256(message: Uint8Array, digest: Uint8Array): void {
  state.set(INITIAL);
  const rest = message.length % BLOCK_BYTES;
  const whole = message.length - rest;
  for (let at = 0; at < whole; at += BLOCK_BYTES) compress(message, at);

  const end = rest < BLOCK_BYTES - LENGTH_BYTES ? BLOCK_BYTES : 2 * BLOCK_BYTES;
  tail.fill(0);
  for (let at = 0; at < rest; at++) tail[at] = message[whole + at] as number;
  tail[rest] = 0x80;
  const bits = message.length * 8;
  tailView.setUint32(end - 8, Math.floor(bits / 2 ** 32));
  tailView.setUint32(end - 4, bits % 2 ** 32);
  for (let at = 0; at < end; at += BLOCK_BYTES) compress(tail, at);

  for (let at = 0; at < 32; at++) digest[at] = (state[at >> 2] as number) >>> (24 - 8 * (at % 4));
}

function compress(bytes: Uint8Array, start: number): void {
  for (let t = 0; t < 16; t++) {
    let word = 0;
    for (let at = start + 4 * t; at < start + 4 * t + 4; at++) word = (word << 8) | (bytes[at] as number);
    schedule[t] = word;
  }
  for (let t = 16; t < 64; t++) {
    const x = schedule[t - 15] as number;
    const y = schedule[t - 2] as number;
    const sigma0 = rotate(x, 7) ^ rotate(x, 18) ^ (x >>> 3);
    const sigma1 = rotate(y, 17) ^ rotate(y, 19) ^ (y >>> 10);
    schedule[t] = (schedule[t - 16] as number) + sigma0 + (schedule[t - 7] as number) + sigma1;
  }
  let a = state[0] as number;
  let b = state[1] as number;
  let c = state[2] as number;
  let d = state[3] as number;
  let e = state[4] as number;
  let f = state[5] as number;
  let g = state[6] as number;
  let h = state[7] as number;
  for (let t = 0; t < 64; t++) {
    const sum0 = rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22);
    const sum1 = rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25);
    const choice = (e & f) ^ (~e & g);
    const majority = (a & b) ^ (a & c) ^ (b & c);
    const mixed = (h + sum1 + choice + (ROUND_CONSTANTS[t] as number) + (schedule[t] as number)) | 0;
    h = g;
    g = f;
    f = e;
    e = (d + mixed) | 0;
    d = c;
    c = b;
    b = a;
    a = (mixed + sum0 + majority) | 0;
  }
  const worked = [a, b, c, d, e, f, g, h];
  for (let at = 0; at < 8; at++) state[at] = (state[at] as number) + (worked[at] as number);
}

function rotate(word: number, bits: number): number {
  return (word >>> bits) | (word << (32 - bits));
}
