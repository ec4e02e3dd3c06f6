import type { InputType, Payload, Place } from '@docket/events';
import type { Json } from '@docket/json';

export interface ManifestOptions {
  time: string;
  reason: string;
  /** Of the manifest's `grants` and `policy`, whichever it has, remove what they do not list. */
  prune: boolean;
  keyHashFor: (principal: string) => string;
  /** A value as the ledger would store it, with its secrets redacted. By default, as it is. */
  asStored?: (value: Json) => Json;
}

export interface ManifestPlan {
  /** `place` is where in the manifest the input comes from. */
  steps: { place: Place; payload: Payload<InputType> }[];
  /** What differs from the manifest and is left as it is. */
  notes: string[];
}
