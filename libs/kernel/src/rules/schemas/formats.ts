// The values of `format`. Where ajv-formats takes more than the format's RFC does, the grammar is written out.
import { RegExpSyntaxError, RegExpValidator } from '@eslint-community/regexpp';
import { fullFormats } from 'ajv-formats/dist/formats';
import { isIdnHostname } from 'idn-hostname';

export type Format =
  | { on: 'string'; test(text: string): boolean; cost?(text: string): number }
  | { on: 'number'; test(number: number): boolean };

/** The parser of regular expressions recurses, and the stack's size differs from one Node to the next. */
const MAX_GROUPS = 200;
const MAX_HOSTNAME = 253;
const MAX_MAILBOX_NAME = 64;
const MAILBOX_NAME = /^([\w!#$%&'*+/=?^`{|}~-]+(\.[\w!#$%&'*+/=?^`{|}~-]+)*|"([ !#-[\]-~]|\\[ -~])*")$/;

const isDate = (fullFormats.date as { validate: (text: string) => boolean }).validate;
const isIpv4 = matching(fullFormats.ipv4 as RegExp);
const isIpv6 = matching(fullFormats.ipv6 as RegExp);

// These repeat no group without a bound, so that a long text takes neither much time nor any stack.
const TIME = /^([01]\d|2[0-3]):([0-5]\d):([0-5]\d|60)(?:\.(\d+))?(z|([+-])([01]\d|2[0-3])(:?)([0-5]\d)?)?$/i;
const DURATION_TIME = 'T(\\d+H(\\d+M(\\d+S)?)?|\\d+M(\\d+S)?|\\d+S)';
const DURATION = `^P((\\d+Y(\\d+M(\\d+D)?)?|\\d+M(\\d+D)?|\\d+D)(${DURATION_TIME})?|${DURATION_TIME}|\\d+W)$`;
const URI_PARTS = /^(?:([^:/?#]*):)?(?:\/\/([^/?#]*))?([^#]*)(?:#([^]*))?$/;
const AUTHORITY = /^(?:[\w.~!$&'()*+,;=%:-]*@)?(?:\[([^\]]*)\]|[\w.~!$&'()*+,;=%-]*)(?::\d*)?$/;
const URI_TEXT = /^[\w.~!$&'()*+,;=%:@/?-]*$/;
const BAD_PERCENT = /%(?![0-9a-f]{2})/i;
const LABEL = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/i;

const TEXT_FORMATS: Record<string, (text: string) => boolean> = {
  date: isDate,
  time: (text) => isTime(text, true),
  'date-time': (text) => isDateTime(text, /t/i, true),
  'iso-time': (text) => isTime(text, false),
  'iso-date-time': (text) => isDateTime(text, /[t ]/i, false),
  duration: matching(new RegExp(DURATION)),
  email: isEmail,
  hostname: isHostname,
  ipv4: isIpv4,
  ipv6: isIpv6,
  uri: (text) => isUri(text, true),
  'uri-reference': (text) => isUri(text, false),
  'uri-template': isUriTemplate,
  url: isPublicUrl,
  uuid: matching(/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i),
  regex: isRegex,
  'json-pointer': isPointer,
  'json-pointer-uri-fragment': (text) =>
    /^#[^?]*$/.test(text) && isPointer(text.slice(1)) && isUri(text, false),
  'relative-json-pointer': (text) =>
    /^\d/.test(text) && (/^(0|[1-9]\d*)#$/.test(text) || isPointer(text.replace(/^(0|[1-9]\d*)/, ''))),
  byte: (text) => text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text),
  // OpenAPI's names for any string.
  password: () => true,
  binary: () => true,
};

const COSTS: Record<string, (text: string) => number> = {
  // The library's expression backtracks.
  url: ({ length }) => length * (1 + length / 32),
  regex: ({ length }) => 512 + 16 * length,
  'uri-template': ({ length }) => 4 * length,
  hostname: costOfHostname,
  email: costOfHostname,
};

const NUMBER_FORMATS: Record<string, (number: number) => boolean> = {
  int32: (number) => Number.isInteger(number) && number >= -(2 ** 31) && number < 2 ** 31,
  int64: (number) => Number.isInteger(number) && number >= -(2 ** 63) && number < 2 ** 63,
  float: (number) => Number.isFinite(Math.fround(number)),
  double: () => true,
};

export const FORMATS = new Map<string, Format>([
  ...Object.entries(TEXT_FORMATS).map(([name, test]): [string, Format] => [
    name,
    { on: 'string', test, cost: COSTS[name] },
  ]),
  ...Object.entries(NUMBER_FORMATS).map(([name, test]): [string, Format] => [name, { on: 'number', test }]),
]);

/** Negative, 0 or positive, as the first of two valid dates or date-times is the earlier, the same or the later. */
export function orderOf(left: string, right: string): number {
  const [a, b] = [left, right].map((text) => {
    const time = readTime(text.slice(11));
    const minutes = Date.parse(text.slice(0, 10)) / 60_000 + (time?.utcMinutes ?? 0);
    return { minutes, seconds: time?.seconds ?? '' };
  }) as [Instant, Instant];
  const width = Math.max(a.seconds.length, b.seconds.length);
  const [first, second] = [a.seconds.padEnd(width, '0'), b.seconds.padEnd(width, '0')];
  return a.minutes - b.minutes || Number(first > second) - Number(first < second);
}

interface Instant {
  minutes: number;
  /** All their digits, with no point. */
  seconds: string;
}

function readTime(text: string): { utcMinutes: number; seconds: string; hasFullZone: boolean } | undefined {
  const [, hour, minute, second, fraction = '', zone, sign, zoneHours = 0, colon, zoneMinutes] =
    TIME.exec(text) ?? [];
  if (second === undefined || (colon && !zoneMinutes)) return undefined;
  const offset = (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes ?? 0));
  const utcMinutes = Number(hour) * 60 + Number(minute) - offset;
  // A leap second comes only at the end of a day in UTC.
  if (second === '60' && (utcMinutes + 1) % 1440 !== 0) return undefined;
  return { utcMinutes, seconds: second + fraction, hasFullZone: zone !== undefined && colon !== '' };
}

function isTime(text: string, needsZone: boolean): boolean {
  const time = readTime(text);
  return time !== undefined && (time.hasFullZone || !needsZone);
}

function isDateTime(text: string, separator: RegExp, needsZone: boolean): boolean {
  return isDate(text.slice(0, 10)) && separator.test(text.charAt(10)) && isTime(text.slice(11), needsZone);
}

function isHostname(text: string): boolean {
  if (text.length > MAX_HOSTNAME || !text.split('.').every((label) => LABEL.test(label))) return false;
  try {
    return !hasPunycode(text) || isIdnHostname(text);
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}

function hasPunycode(text: string): boolean {
  return /(^|[.@])xn--/i.test(text);
}

function costOfHostname(text: string): number {
  return text.length + (hasPunycode(text) ? 64 * MAX_HOSTNAME : 0);
}

/** A mailbox of RFC 5321, whose host has a dot or is an address in brackets. */
function isEmail(text: string): boolean {
  const at = text.lastIndexOf('@');
  if (at < 1 || at > MAX_MAILBOX_NAME || !MAILBOX_NAME.test(text.slice(0, at))) return false;
  const host = text.slice(at + 1);
  const [, version6, address] = /^\[(IPv6:)?(.*)\]$/i.exec(host) ?? [];
  if (address === undefined) return host.includes('.') && isHostname(host);
  return version6 ? isIpv6(address) : isIpv4(address);
}

function isUri(text: string, needsScheme: boolean): boolean {
  const [, scheme, authority = '', rest = '', fragment = ''] = URI_PARTS.exec(text) ?? [];
  const host = AUTHORITY.exec(authority);
  const literal = host?.[1];
  return (
    (scheme === undefined ? !needsScheme : /^[a-z][a-z0-9+.-]*$/i.test(scheme)) &&
    host !== null &&
    (literal === undefined || isIpv6(literal) || /^v[0-9a-f]+\.[\w.~!$&'()*+,;=:-]+$/i.test(literal)) &&
    URI_TEXT.test(rest) &&
    URI_TEXT.test(fragment) &&
    !BAD_PERCENT.test(text)
  );
}

/** The library sees the origin alone, or it would take `http://10.0.0.1/@example.com` for a public address. */
function isPublicUrl(text: string): boolean {
  const [origin = ''] = /^\w+:\/\/[^/?#]*/.exec(text) ?? [];
  return !/[\s\\]|[^ -~\xa0-\uffff]/.test(text) && (fullFormats.url as RegExp).test(origin);
}

function isUriTemplate(text: string): boolean {
  const isVariable = (spec: string): boolean =>
    /^[\w%.]+(:[1-9]\d{0,3}|\*)?$/.test(spec) && !/^\.|\.(?![\w%])/.test(spec);
  // Literal text and what stands in braces come by turns.
  const isValid = (part: string, index: number): boolean =>
    index % 2 === 0
      ? !/["<>\\^`{|}]|[^!-~\xa0-\uffff]/.test(part)
      : part
          .replace(/^[+#./;?&]/, '')
          .split(',')
          .every(isVariable);
  return !BAD_PERCENT.test(text) && text.split(/\{([^{}]*)\}/).every(isValid);
}

function isPointer(text: string): boolean {
  return (text === '' || text.startsWith('/')) && !/~(?![01])/.test(text);
}

function isRegex(text: string): boolean {
  if (text.split('(', MAX_GROUPS + 2).length > MAX_GROUPS + 1) throw new RangeError('too many groups');
  return parsesAsRegex(text, true);
}

/** By the 2024 edition of ECMA-262, whichever this Node follows. */
export function parsesAsRegex(text: string, unicode: boolean): boolean {
  try {
    new RegExpValidator({ ecmaVersion: 2024 }).validatePattern(text, 0, text.length, { unicode });
    return true;
  } catch (error) {
    if (error instanceof RegExpSyntaxError) return false;
    throw error;
  }
}

function matching(pattern: RegExp): (text: string) => boolean {
  return (text) => pattern.test(text);
}
