// The names under which secrets are kept: of fields, variables, flags and headers.
import { looksGenerated } from './shell-words';

export interface SecretName {
  kind: string;
  /** The less a name says, the more its value must look like a secret. */
  takes: 'anything' | 'no-word' | 'generated';
}

/** How every such name ends. It is tried first, since nearly all names fail it. */
export const NAME_ENDING = String.raw`(?:pass(?:word|wd|[_-]?phrase|code)?|pwd?|secret|token|bearer|key(?:_base)?|credential|auth(?:orization)?|cookie|sig(?:nature)?)s?(?:[_ -]?(?:\d|confirm(?:ation)?|value|plain|new|old))?`;
/** A form's label or a selector may have a few signs after it, as in `Password: *` or `[name="password"]`. */
const MAY_BE_SECRET = new RegExp(String.raw`${NAME_ENDING}[\s:*"'\]]{0,4}$`, 'i');
const MAX_NAME = 64;

/** On the name in snake case. The first that fits counts. */
const NAMES: [RegExp, SecretName | undefined][] = [
  [/(?:^|_)(?:nopasswd|(?:has|is|no|use|show|ask|max|min|num|count|total)_[a-z]+)$/, undefined],
  [/pass(?:word|wd|_?phrase|code)s?$/, { kind: 'password', takes: 'anything' }],
  [
    /(?:db|sql|user|admin|root|smtp|redis|ssh|ftp|store|key)_?(?:pass|pwd?)$/,
    { kind: 'password', takes: 'anything' },
  ],
  [/(?:^|_)(?:pass|pwd?)$/, { kind: 'password', takes: 'no-word' }],
  [
    /(?:api|access|secret|private|auth|app|client|license|encryption|signing|master|admin|account|subscription|docket)_?key(?:s|_base)?$/,
    { kind: 'apikey', takes: 'anything' },
  ],
  [
    /(?:page|next|continuation|pagination|cursor|idempotency|sync|client|request|resume|delta)_?tokens?$/,
    undefined,
  ],
  [
    /(?:access|auth|refresh|api|(?:^|_)id|session|bearer|bot|secret|private|security|github|gh|gitlab|npm|hf|slack|vault)_?token$/,
    { kind: 'token', takes: 'anything' },
  ],
  [/(?:^|_)(?:token|bearer)$/, { kind: 'token', takes: 'no-word' }],
  [/tokens?$/, { kind: 'token', takes: 'generated' }],
  [/secret$/, { kind: 'credential', takes: 'anything' }],
  [/(?:^|_)(?:secrets|credentials?|auth|authorization)$/, { kind: 'credential', takes: 'no-word' }],
  [/(?:^|_)(?:cookies?|sig|amz_signature|goog_signature)$/, { kind: 'credential', takes: 'generated' }],
];
/** Such as `MAILGUN_KEY`. In lower case, a key is far more often that of a row or a cache. */
const KEY_VARIABLE = /^(?!.*(?:PUB|IDEMPOTENCY|CACHE|GPG|PRIMARY|PARTITION|SORT|OBJECT|S3))[A-Z0-9_]+_KEY$/;

/** Short names come again and again. A longer one may be a slice, which would keep its whole text in memory. */
const MAX_REMEMBERED_LENGTH = 12;
const MAX_REMEMBERED = 4096;
const remembered = new Map<string, SecretName | null>();

export function secretName(whole: string): SecretName | undefined {
  if (whole.length > MAX_REMEMBERED_LENGTH) return meaningOf(whole.slice(-MAX_NAME));
  const known = remembered.get(whole);
  if (known !== undefined) return known ?? undefined;
  if (remembered.size === MAX_REMEMBERED) remembered.clear();
  const meaning = meaningOf(whole);
  remembered.set(whole, meaning ?? null);
  return meaning;
}

function meaningOf(name: string): SecretName | undefined {
  if (!MAY_BE_SECRET.test(name)) return undefined;
  const snake = name
    .replace(/([a-z0-9])(?=[A-Z])/g, '$1_')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '_')
    .replace(/_$/, '')
    .replace(/_?(?:\d|confirm(?:ation)?|value|plain|new|old)$/, '');
  const listed = NAMES.find(([pattern]) => pattern.test(snake));
  if (listed) return listed[1];
  return KEY_VARIABLE.test(name) ? { kind: 'apikey', takes: 'generated' } : undefined;
}

/** A value that only stands for a secret, or says that there is none. */
const PLACEHOLDER =
  /^(?:|true|false|yes|no|on|off|null|none|nil|undefined|required|optional|key|token|your[_-][\w-]{1,40}|str|string|text|bytes|\*{1,64}|x{3,64}|\.{3}|…|<[\w -]{1,64}>|\[(?:redacted|erased|hidden)\]|\{\{[^{}]{1,100}\}\}|\{[\w.]{0,64}\}|%s|%\w{1,64}%|\$\{[^{}]{1,100}\}|\$\{\{[^{}]{1,100}\}\})$/i;
/** A password may happen to start and end as a placeholder does. */
const RANDOM_IN_BRACKETS = /^[<{%](?=\w*[a-z])(?=\w*[A-Z])(?=\w*\d)\w{8,64}[>}%]$/;
const VARIABLE = /^\$(?=\w{0,64}(?:_|PASS|PW|SECRET|TOKEN|KEY))[A-Z_][A-Z0-9_]{0,64}$/;
/** A currency on a blockchain is a `token` too. */
const CONTRACT_ADDRESS = /^0x[0-9a-fA-F]{40}$/;

export function couldBeSecret(value: string, { takes }: SecretName): boolean {
  if ((PLACEHOLDER.test(value) && !RANDOM_IN_BRACKETS.test(value)) || VARIABLE.test(value)) return false;
  if (takes === 'anything') return true;
  const sample = value.slice(0, 256);
  if (CONTRACT_ADDRESS.test(value) || /^[.~]{0,2}\/[a-z]|^[A-Z]:\\|:\/\//.test(sample)) return false;
  if (takes === 'generated') return looksGenerated(value);
  return !sample.includes(' ') && (isNoWord(sample) || /^[\w.-]{1,64}:[\w-]{4}|^[a-z-]{16}/.test(sample));
}

/** Letters mixed with digits or signs, as people make passwords; or drawn at random. */
export function isNoWord(value: string): boolean {
  return (value.length >= 6 && /[A-Za-z]/.test(value) && /[\d!@#%^*+]/.test(value)) || looksGenerated(value);
}

/** Members that describe a secret, or say whose it is. */
const DESCRIBES =
  /(?:name|user|login|id|type|kind|host|port|url|uri|path|file|email|region|ref|version|project|account|scheme|method|mode|provider|scopes?|title|description|format|pattern|length|items|enum|_at|expires\w{0,8})$/i;
const HOLDS_VALUE = /^(?:value|plain|text|new|old|current)$/i;

/**
 * What the member of an object is called: by its own key; by the object's name, as in `{secrets: {db}}`; or by
 * another member, as in `{name: "API_KEY", value}`.
 */
export function memberName(
  key: string,
  objectName: SecretName | undefined,
  label: () => SecretName | undefined,
): SecretName | undefined {
  const own = secretName(key);
  if (own) return objectName && own.kind === 'password' ? { ...own, takes: 'anything' } : own;
  if (HOLDS_VALUE.test(key)) return objectName ?? label();
  return objectName && !DESCRIBES.test(key.slice(-MAX_NAME)) ? objectName : undefined;
}
