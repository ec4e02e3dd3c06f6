// One line that says what a call or a patch asks for. An agent chooses the arguments, so it is never the whole story.
import { reveal } from './unseen';
import { isJsonObject } from './value';

/** As a proposal has them. A patch or arguments that are hidden or erased are left out. */
export interface Action {
  tool?: string | null;
  args?: unknown;
  tree?: string | null;
  patch?: unknown;
}

/** A value that holds no other, under the keys that lead to it. */
interface Field {
  name: string;
  value: unknown;
}

const MAX_FIELDS_READ = 200;
const MAX_FIGURES = 3;
const MAX_FIELDS_TOLD = 3;
const MAX_TEXT_LENGTH = 48;
const MAX_PATH_LENGTH = 80;
const MAX_COMMAND_LENGTH = 160;

const PAYING = /^(pay|refund|transfer|send|charge)$/i;
const PAYEE = /^(to|recipient|payee|beneficiary|vendor|supplier|customer)$/;
const ADDRESSEE = /^(to|recipient)$/;
const AMOUNT = /amount|total|price|cost|fee(?!d)|balance|quantity/i;
const NUMERIC = /^\P{L}{0,3}\p{Nd}[\p{Nd}\p{Z}\p{DI}.,'_e+]*(\p{L}{3}|\p{Sc})?$/u;
const TELLING = /currency|command|path|file|url|query|subject|name|title/i;

// The tools of coding agents, under each host's names.
const SHELL_TOOL = /^(bash|powershell|run_shell_command)$/i;
const FILE_TOOLS: [verb: string, tool: RegExp][] = [
  ['Read', /^(Read|read_file|view)$/],
  ['Write', /^(Write|write_file|create)$/],
  ['Edit', /^(Edit|edit|replace)$/],
];
const PATCHED_FILE = /^[ \t]*\*\*\* (?:(Add|Update|Delete) File|Move to): (.*)$/gm;
/** What the model says of its own command, and the text of a file, which no line could do justice to. */
const UNTOLD = /^(description|instruction|content|file_text|(old|new)_str(ing)?|replace_all)$/;

/**
 * Such as "Pay 4,800 to cloud". Numbers are exact, the largest is always told, and any that are left out are counted,
 * so that a small one cannot stand in front of a large one. Unseen characters are spelled out.
 */
export function summarize({ tool, args, tree, patch }: Action): string {
  if (typeof tool === 'string') return summarizeCall(tool, args);
  return typeof tree === 'string' ? summarizePatch(word(tree), patch) : 'A proposal';
}

function summarizeCall(tool: string, args: unknown): string {
  const words = /^[a-z]{1,20}(_[a-z]{1,20}){0,3}$/.test(tool) ? tool.split('_') : undefined;
  const title = words ? capitalize(words.join(' ')) : `Call ${word(tool)}`;
  const fields = fieldsOf(args ?? {});
  if (!fields) return withDetails(title, fields);
  const coding = summarizeCoding(tool, fields);
  if (coding !== undefined) return coding;

  const [verb = '', noun, ...others] = words ?? [];
  const named = (name: string | undefined): Field | undefined => fields.find((each) => each.name === name);
  const [amount, currency] = [named('amount'), named('currency')];
  const isPayment = PAYING.test(verb) && typeof amount?.value === 'number';
  const recipients = fields.filter(({ name }) => (isPayment ? PAYEE : ADDRESSEE).test(name));
  // With two, naming one would be a guess.
  const recipient = recipients.length === 1 ? recipients.find((each) => !isFigure(each)) : undefined;
  const to = recipient ? ` to ${valueOf(recipient)}` : '';
  const rest = fields.filter((each) => each !== recipient);
  if (!isPayment) return withDetails(title + to, rest);

  // The "invoice" of pay_invoice adds nothing if it only names an argument.
  const action = others.length === 0 && (!noun || named(noun)) ? capitalize(verb) : `${title}:`;
  const unit = currency && !isFigure(currency) ? ` ${valueOf(currency)}` : '';
  const figures = figuresInWords(rest.filter((each) => each !== amount));
  const payees = rest.filter((each) => recipients.includes(each) && !isFigure(each)).map(fieldInWords);
  return [`${action} ${valueOf(amount)}${unit}${to}`, ...figures, ...payees].join(', ');
}

/** Such as "Run `npm test`" or "Edit src/app.ts". */
function summarizeCoding(tool: string, fields: Field[]): string | undefined {
  const [verb] = FILE_TOOLS.find(([, pattern]) => pattern.test(tool)) ?? [];
  const names = verb ? ['file_path', 'path'] : ['command', 'input'];
  const [subject, second] = fields.filter(({ name }) => names.includes(name));
  if (typeof subject?.value !== 'string' || second) return undefined;
  const rest = fields.filter((each) => each !== subject && !UNTOLD.test(each.name));
  if (verb) return withDetails(`${verb} ${fileName(subject.value)}`, rest);
  if (SHELL_TOOL.test(tool)) return withDetails(`Run ${commandLine(subject.value)}`, rest);
  const files = tool === 'apply_patch' ? [...subject.value.matchAll(PATCHED_FILE)] : [];
  if (files.length === 0) return undefined;
  const told = files
    .slice(0, MAX_FIELDS_TOLD)
    .map(([, change = 'move to', path = '']) => `${change.toLowerCase()} ${fileName(path)}`);
  const left = files.length - told.length;
  return withDetails(capitalize(told.join(', ')) + (left > 0 ? ` and ${left} more` : ''), rest);
}

/** Its end tells more than its start. */
function fileName(path: string): string {
  return path.length > MAX_PATH_LENGTH
    ? JSON.stringify(`…${reveal(path.slice(-MAX_PATH_LENGTH))}`)
    : word(path, MAX_PATH_LENGTH);
}

/** Between backticks if it can be, since most commands hold quotes. */
function commandLine(command: string): string {
  const start = reveal(command, MAX_COMMAND_LENGTH);
  const shown = /[`\n\t]/.test(start) ? JSON.stringify(start) : `\`${start}\``;
  const left = command.length - MAX_COMMAND_LENGTH;
  return left > 0 ? `${shown} and ${left} more character${left === 1 ? '' : 's'}` : shown;
}

function summarizePatch(tree: string, patch: unknown): string {
  const operations = Array.isArray(patch) && patch.length <= MAX_FIELDS_READ ? patch : [];
  const writes = operations.filter(isJsonObject).filter(({ op }) => op !== 'test');
  const [first] = writes;
  if (!first) return `Change ${tree}`;
  if (writes.length > 1) {
    const values = writes.map(({ path, value }) => fieldsOf(value, typeof path === 'string' ? path : '?'));
    const fields = values.includes(undefined) ? undefined : (values as Field[][]).flat();
    return withDetails(`Make ${writes.length} changes to ${tree}`, fields);
  }

  const { op, path, from, value } = first;
  const place = (at: unknown): string =>
    at === '' ? 'everything' : typeof at === 'string' ? word(at, MAX_PATH_LENGTH) : '?';
  if (op === 'remove') return `Remove ${place(path)} from ${tree}`;
  if (op === 'move' || op === 'copy') return `${capitalize(op)} ${place(from)} to ${place(path)} in ${tree}`;
  if ((op !== 'add' && op !== 'replace') || typeof path !== 'string' || value === undefined)
    return `Change ${tree}`;
  // An "add" overwrites what is there, so both are told as setting.
  const title = path.endsWith('/-')
    ? `Add to ${place(path.slice(0, -2))} in ${tree}`
    : `Set ${place(path)} in ${tree}`;
  const field = { name: path, value };
  return typeof value === 'object' && value !== null
    ? withDetails(title, fieldsOf(value))
    : `${title}${path.endsWith('/-') ? ':' : ' to'} ${valueOf(field)}`;
}

/** Numbers come first, then what most often tells one call from another. */
function withDetails(title: string, fields: Field[] | undefined): string {
  if (!fields) return `${title}: over ${MAX_FIELDS_READ} values`;
  const [told, texts] = [figuresInWords(fields), fields.filter((each) => !isFigure(each))];
  const shown = texts
    .sort((a, b) => Number(TELLING.test(b.name)) - Number(TELLING.test(a.name)))
    .slice(0, Math.max(0, MAX_FIELDS_TOLD - told.length));
  const left = texts.length - shown.length;
  const details = [...told, ...shown.map(fieldInWords)].join(', ');
  return details === '' ? title : `${title}: ${details}${left > 0 ? ` and ${left} more` : ''}`;
}

/** Undefined if there are too many, so that the cost does not grow with the value. */
function fieldsOf(root: unknown, rootName = ''): Field[] | undefined {
  const fields: Field[] = [];
  let read = 0;
  const collect = (value: unknown, name: string): boolean => {
    if (typeof value !== 'object' || value === null) fields.push({ name, value });
    else {
      for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
        const child = (value as Record<string, unknown>)[key];
        if (++read > MAX_FIELDS_READ || !collect(child, name ? `${name}/${key}` : `${key}` || '/'))
          return false;
      }
    }
    return true;
  };
  return collect(root, rootName) ? fields : undefined;
}

/** A number under any name, or a text that may stand for one. */
function isFigure({ name, value }: Field): boolean {
  if (typeof value !== 'string') return typeof value === 'number';
  return AMOUNT.test(name) || NUMERIC.test(value.slice(0, MAX_PATH_LENGTH));
}

/** Of too many, it tells the largest, then those that are named as amounts. */
function figuresInWords(fields: Field[]): string[] {
  const figures = fields.filter(isFigure);
  if (figures.length <= MAX_FIGURES + 1) return figures.map(fieldInWords);
  const sizeOf = ({ value }: Field): number =>
    typeof value === 'number'
      ? Math.abs(value)
      : parseFloat(
          String(value)
            .slice(0, MAX_TEXT_LENGTH)
            .replace(/[^\d.]/g, ''),
        ) || 0;
  const bySize = figures.sort((a, b) => sizeOf(b) - sizeOf(a));
  const ranked = new Set([
    ...bySize.slice(0, 1),
    ...bySize.filter(({ name }) => AMOUNT.test(name)),
    ...bySize,
  ]);
  return [
    ...[...ranked].slice(0, MAX_FIGURES).map(fieldInWords),
    `${figures.length - MAX_FIGURES} more numbers`,
  ];
}

function fieldInWords(field: Field): string {
  const name = word(field.name, MAX_PATH_LENGTH);
  if (field.value === undefined) return name;
  return field.name === '' ? valueOf(field) : `${name} ${valueOf(field)}`;
}

function valueOf(field: Field): string {
  const { name, value } = field;
  if (typeof value === 'string') {
    const isCutFigure = value.length > MAX_TEXT_LENGTH && isFigure(field);
    return isCutFigure ? '(too long to show)' : word(value);
  }
  const text = String(value);
  // Digit by digit, since a locale's format would round.
  return AMOUNT.test(name) ? text.replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ',')) : text;
}

/** Anything but one plain word is quoted, so that it cannot pass for a part of the sentence. No number is cut. */
function word(text: string, length = MAX_TEXT_LENGTH): string {
  if (text.length <= length && /^[\w@./:~+-]+$/.test(text)) return text;
  const start =
    text.length > length ? `${text.slice(0, length).replace(/[\p{Nd}\p{Z}\p{Cs}.,'_]+$/u, '')}…` : text;
  return JSON.stringify(reveal(start));
}

function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
