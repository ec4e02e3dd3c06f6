// Turns what an expression gives into JSON. A list or a map that came from JSON is handed back as it is.
import { celType, isCelList, isCelMap, isCelUint, type CelMap, type CelValue } from '@bufbuild/cel';
import { toJson } from '@bufbuild/protobuf';
import { isReflectMessage } from '@bufbuild/protobuf/reflect';
import {
  childOf,
  isArrayNode,
  isObjectNode,
  keysOf,
  materialize,
  setOwn,
  type Json,
  type JsonNode,
  type JsonObject,
} from '@docket/json';
import type { StepMeter } from '../../model/step-meter';
import { isRedacted } from '../secrets/token';
import { ArgumentReader, RedactedReader, type Reading } from './reading';
import { nodeOf, readerOf } from './values';

const CHARACTERS_PER_STEP = 64;
const CHARACTERS_PER_NODE = 16;

/** Throws at a value that JSON cannot hold exactly. */
export function jsonOf(value: CelValue, reading: Reading): Json {
  if (typeof value === 'string') {
    reading.meter.charge(Math.floor(value.length / CHARACTERS_PER_STEP));
    return value;
  }
  if (value === null || typeof value === 'boolean') return value;
  if (typeof value === 'number' || typeof value === 'bigint') return safeNumber(value);
  const node = nodeOf(value);
  if (node !== undefined) return passThrough(node, value, reading);
  if (isCelList(value) || isCelMap(value)) reading.meter.charge(1 + Math.floor(value.size / 4));
  if (isCelList(value)) return Array.from(value, (item) => jsonOf(item, reading));
  if (isCelMap(value)) return objectOf(value, reading);
  if (isCelUint(value)) return safeNumber(value.value);
  if (isReflectMessage(value)) return toJson(value.desc, value.message);
  throw new Error(`JSON has no ${celType(value).name}`);
}

export function safeNumber(value: number | bigint): number {
  // Adding zero turns -0 into 0, as storing it would.
  if (Math.abs(Number(value)) <= Number.MAX_SAFE_INTEGER) return Number(value) + 0;
  throw new Error(`${value} is not a number within 2^53-1 of zero`);
}

function objectOf(map: CelMap, reading: Reading): JsonObject {
  const object: JsonObject = {};
  for (const [key, member] of map) {
    if (typeof key !== 'string') throw new Error("a JSON object's keys must be text");
    setOwn(object, jsonOf(key, reading) as string, jsonOf(member, reading));
  }
  return object;
}

function passThrough(node: JsonNode, view: CelValue, reading: Reading): Json {
  const reader = readerOf(view);
  const readsSecrets = reading.purpose === 'condition' && reader instanceof RedactedReader;
  const checksKeys = reading.purpose !== 'reason' && reader instanceof ArgumentReader;
  walk(node, reading.meter, (field, parent) => {
    if (typeof field !== 'string') return;
    if (readsSecrets && isRedacted(field)) reading.failAtSecret();
    if (checksKeys && parent) reader.member(parent, field);
  });
  return materialize(node);
}

/** Visits each string, number and key, and pays for them. A key comes with its object. */
export function walk(
  root: JsonNode,
  meter: StepMeter,
  visit: (field: string | number, object?: JsonNode) => void,
): void {
  let unpaid = 0;
  const count = (characters: number): void => {
    unpaid += characters;
    if (unpaid < CHARACTERS_PER_STEP) return;
    meter.charge(Math.floor(unpaid / CHARACTERS_PER_STEP));
    unpaid %= CHARACTERS_PER_STEP;
  };
  const enter = (node: JsonNode | undefined): void => {
    count(CHARACTERS_PER_NODE + (typeof node === 'string' ? node.length : 0));
    if (typeof node === 'string' || typeof node === 'number') visit(node);
    else if (isArrayNode(node)) for (const item of Array.isArray(node) ? node : node.items()) enter(item);
    else if (isObjectNode(node)) {
      for (const key of keysOf(node)) {
        count(CHARACTERS_PER_NODE + key.length);
        visit(key, node);
        enter(childOf(node, key));
      }
    }
  };
  enter(root);
}
