import type { Json } from './value';

/** A value as it stood at one moment. As text, it takes a fraction of the time and the memory that a copy would. */
export class JsonText {
  readonly text: string;

  constructor(value: Json) {
    this.text = JSON.stringify(value);
  }

  toJSON(): Json {
    return JSON.parse(this.text) as Json;
  }
}
