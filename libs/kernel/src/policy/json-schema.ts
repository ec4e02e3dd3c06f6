// JSON Schema, draft 2020-12. It is evaluated here, since a decision needs all of its work metered, and its
// meaning fixed by the rules' version.
import { formatPointer, type Json, type WorkMeter } from '@docket/json';
import type { StepMeter } from '../expressions/meter';
import { SchemaDocument } from './schema/document';
import { Evaluation, Undecidable } from './schema/evaluation';

export interface Violation {
  at: string;
  message: string;
  /** The schema could say neither yes nor no. */
  isError?: true;
}

/** Gives the first violation, or undefined for a valid value. Throws a RangeError if its references never end. */
export type SchemaCheck = (value: Json, meter: StepMeter, work: WorkMeter) => Violation | undefined;

/** Refuses a schema with a keyword that is unknown, or would check nothing. */
export function compileSchema(schema: Json): SchemaCheck {
  const { root } = new SchemaDocument(schema);
  return (value, meter, work) => {
    const run = new Evaluation(meter, work);
    const place = (): string => formatPointer(run.path.map(String));
    try {
      const message = run.apply(root, value);
      return message === undefined ? undefined : { at: place(), message };
    } catch (error) {
      if (error instanceof Undecidable) return { at: place(), message: error.message, isError: true };
      throw error;
    }
  };
}
