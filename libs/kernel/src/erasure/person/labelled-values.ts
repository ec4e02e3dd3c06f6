// A record as a program prints it with no JSON: a Python dict, YAML, XML or `name=value`.

/** A field's name, and then its value in single quotes, in double quotes or bare. */
const LABELLED =
  /\b(\w{1,64})['"]?[ \t]?[:=>][ \t]{0,40}(?:'([^'\n]{1,256})'|"([^"\n]{1,256})"|([^\s'"{[(<](?:[^\r\n,;<}\])]{0,254}[^\s,;<}\])])?))/dg;

export interface LabelledValue {
  field: string;
  value: string;
  start: number;
}

/** The labelled values of a text, by record. The next record begins where a field's name comes again. */
export function labelledRecords(text: string): LabelledValue[][] {
  const records = [new Map<string, LabelledValue>()];
  for (const match of text.matchAll(LABELLED)) {
    const field = match[1] ?? '';
    const [start, end] = match.indices?.findLast(Boolean) ?? [0, 0];
    if (records.at(-1)?.has(field)) records.push(new Map());
    records.at(-1)?.set(field, { field, value: text.slice(start, end), start });
  }
  return records.map((record) => [...record.values()]);
}
