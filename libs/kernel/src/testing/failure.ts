import type { Place } from '@docket/events';
import { isJsonObject, type Json } from '@docket/json';
import type { Answer } from './answers';

const MAX_VALUE_LENGTH = 300;

export interface TestFailure {
  /** Of the step, in the manifest. */
  path: Place;
  /** Such as `call refund`. */
  step: string;
  expected: string;
  actual: string;
  answer: Answer;
  /** What went wrong earlier and may be the cause, such as a memory that could not be written. */
  hints: string[];
}

/** A line that names the step, and then lines on what happened. */
export function explainFailure({ path, step, expected, actual, answer, hints }: TestFailure): string[] {
  const { explanation, fullExplanation = explanation, reasons = [] } = answer;
  const line = (label: string, text: string): string => label.padEnd(10) + text.replace(/\s*\n\s*/g, ' ');
  const numbers = path.slice(path.indexOf('steps') + 1).map((index) => Number(index) + 1);
  return [
    `step ${numbers.join('.')} (${step})`,
    line('expected', expected),
    line('got', actual),
    ...(fullExplanation === undefined ? [] : [line('because', fullExplanation)]),
    ...reasons.flatMap(({ stage, rule, values }) => [
      line('stage', rule === undefined ? stage : `${stage}, by ${rule}`),
      ...Object.entries(isJsonObject(values) ? values : {}).map(([read, value]) =>
        line('read', `${read} = ${shorten(value)}`),
      ),
    ]),
    ...hints.map((hint) => line('note', hint)),
  ];
}

function shorten(value: Json): string {
  const text = JSON.stringify(value);
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH).toWellFormed()}...` : text;
}
