import type { z } from 'zod';
import { accessReviewEvents } from './types/access-reviews';
import { attemptEvents } from './types/attempts';
import { changeEvents } from './types/changes';
import { clockEvents } from './types/clock';
import { erasureEvents } from './types/erasure';
import { freezeEvents } from './types/freezes';
import { governanceEvents } from './types/governance';
import { incidentEvents } from './types/incidents';
import { observerEvents } from './types/observer';
import { peopleEvents } from './types/people';
import { principalEvents } from './types/principals';
import { proposalEvents } from './types/proposals';
import { readEvents } from './types/reads';
import { requestEvents } from './types/requests';
import { sessionEvents } from './types/sessions';
import { tierEvents } from './types/tiers';
import { treeOrderEvents } from './types/tree-orders';
import { webhookEvents } from './types/webhooks';
import { workspaceEvents } from './types/workspace';

/** Every event type. This is the stored format: a type may gain optional fields and enum values, and nothing else. */
export const catalogue = {
  ...workspaceEvents,
  ...clockEvents,
  ...principalEvents,
  ...peopleEvents,
  ...governanceEvents,
  ...treeOrderEvents,
  ...proposalEvents,
  ...freezeEvents,
  ...sessionEvents,
  ...tierEvents,
  ...observerEvents,
  ...attemptEvents,
  ...webhookEvents,
  ...accessReviewEvents,
  ...incidentEvents,
  ...erasureEvents,
  ...readEvents,
  ...requestEvents,
  ...changeEvents,
};

type Catalogue = typeof catalogue;
export type EventType = keyof Catalogue;
export type InputType = { [T in EventType]: Catalogue[T]['kind'] extends 'input' ? T : never }[EventType];
export type ConclusionType = Exclude<EventType, InputType>;

export type DataOf<T extends EventType> = z.infer<Catalogue[T]['data']>;
export type ContentOf<T extends EventType> = z.infer<Catalogue[T]['content']>;

/** What an event says, before it has a place in the ledger. */
export type Payload<T extends EventType = EventType> = {
  [Type in T]: { type: Type; data: DataOf<Type> } & (undefined extends ContentOf<Type>
    ? { content?: ContentOf<Type> }
    : { content: ContentOf<Type> });
}[T];

export interface Envelope {
  position: number;
  time: string;
  actor: string;
  /** The position of the input, on a conclusion. */
  cause?: number;
  /** What an erasure did to the content. Dropped content reads as the least that fits its type. */
  erased?: 'replaced' | 'dropped';
}

export type LedgerEvent<T extends EventType = EventType> = Envelope & Payload<T>;
export type Input = LedgerEvent<InputType>;
export type Conclusion = Payload<ConclusionType>;

export function isEventType(type: string): type is EventType {
  return Object.hasOwn(catalogue, type);
}

export function isInput(event: LedgerEvent): event is Input {
  return catalogue[event.type].kind === 'input';
}

export const TREE_ORDERS = Object.keys(treeOrderEvents) as (keyof typeof treeOrderEvents)[];
export type TreeOrder = LedgerEvent<keyof typeof treeOrderEvents>;

/** Whether it is an operator's order that changes a tree by the patch in its content. */
export function isTreeOrder(event: LedgerEvent): event is TreeOrder {
  return Object.hasOwn(treeOrderEvents, event.type);
}

export function findEvent<T extends EventType>(
  events: readonly LedgerEvent[],
  type: T,
): LedgerEvent<T> | undefined {
  return events.find((event) => event.type === type) as LedgerEvent<T> | undefined;
}

/** For events that the kernel's own rules guarantee to be there. */
export function requireEvent<T extends EventType>(events: readonly LedgerEvent[], type: T): LedgerEvent<T> {
  const event = findEvent(events, type);
  if (!event) throw new Error(`A ${type} event is missing.`);
  return event;
}
