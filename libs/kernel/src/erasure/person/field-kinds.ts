// What a field's name says of its value. Tools name their own fields, so this goes by common English words.

export type FieldKind =
  | 'secret'
  | 'staff'
  /** A relative, a doctor, a payee. */
  | 'thirdParty'
  /** Says whose the object is. */
  | 'owner'
  | 'id'
  | 'contact'
  | 'address'
  /** A date of birth, a passport's number. */
  | 'private'
  | 'personName'
  /** Of a person or of a thing. */
  | 'name'
  /** A list of people. */
  | 'people'
  | 'plain';

const PERSON = 'user|customer|client|member|patient|owner|buyer|person|subscriber|account_?holder';
const word = (words: string): RegExp => new RegExp(`(?:^|_)(?:${words})\\d?(?:_|$)`);
const last = (words: string): RegExp => new RegExp(`(?:^|_)(?:${words})_?\\d?$`);

const KINDS: [FieldKind, RegExp][] = [
  ['secret', last('pass(?:word|code|phrase)(?:_hash)?|secret|api_?key|token|pin|cvv|cvc')],
  [
    'staff',
    word('staff|employee|reviewer|approver|assignee|operator|clerk|manager|supervisor|representative'),
  ],
  [
    'staff',
    /(?:handled|approved|reviewed|created|updated|modified|checked|signed)_by|assigned_to|^agent_name$/,
  ],
  ['thirdParty', word('emergency|kin|spouse|husband|wife|guardian|mother|father|brother|sister|friends?')],
  [
    'thirdParty',
    word('referr[a-z]+|beneficiar[a-z]+|recipients?|payee|doctor|physician|neighbou?r|landlord'),
  ],
  ['thirdParty', /^(?:partner|parents|depend[ae]nts?|son|daughter)(?:_name)?$/],
  ['owner', new RegExp(`^(?:(?:${PERSON})(?:_?(?:id|key|number|no))?|on_behalf_of)$`)],
  ['id', /^u?u?id$/],
  ['contact', word('e_?mails?|mail|phones?|telephone|mobile|tel|cell|fax')],
  ['address', last('street|address|address_line|zip|zip_?code|post_?code|postal_code')],
  [
    'private',
    word('dob|birth|birth_?date|birthday|born|ssn|iban|passport|(?:account|card|licen[cs]e)_number'),
  ],
  ['personName', last(`(?:first|last|middle|given|family|full|maiden|sur|nick|contact|${PERSON})_?name`)],
  ['name', /^(?:display_)?name$/],
  ['people', word(`(?:${PERSON}|contact|account|guest|passenger|employee)s|people`)],
];

const REMEMBERED = 5000;
const MAX_NAME_LENGTH = 64;
const known = new Map<string, FieldKind>();

export function kindOf(field: string): FieldKind {
  if (field.length > MAX_NAME_LENGTH || /@|\d\d/.test(field)) return 'plain';
  let kind = known.get(field);
  if (kind === undefined) {
    const words = field.replace(/(?<=[a-z])(?=[A-Z])|[\s.-]+/g, '_').toLowerCase();
    kind = KINDS.find(([, pattern]) => pattern.test(words))?.[0] ?? 'plain';
    if (known.size >= REMEMBERED) known.clear();
    known.set(field, kind);
  }
  return kind;
}

/** Whether what stands beneath such a field, in a person's record, may describe someone else. */
export function namesOthers(field: string): boolean {
  return ['thirdParty', 'staff', 'people'].includes(kindOf(field));
}
