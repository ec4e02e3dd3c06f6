// What a condition and a schema are, once compiled.
import type { Json, JsonNode, WorkMeter } from '@docket/json';
import type { StepMeter } from './step-meter';

export interface ConditionFailure {
  /** Safe to show to anyone. */
  problem: string;
  /** The evaluator's own words, which may quote the data. */
  detail?: string;
}

export type Bindings = Record<string, JsonNode | undefined>;
export type Condition = (bindings: Bindings, meter: StepMeter) => boolean | ConditionFailure;

export interface Violation {
  at: string;
  message: string;
  /** The schema could say neither yes nor no. */
  isError?: true;
}

/** Gives the first violation, or undefined for a valid value. Throws a RangeError if its references never end. */
export type SchemaCheck = (value: Json, meter: StepMeter, work: WorkMeter) => Violation | undefined;
