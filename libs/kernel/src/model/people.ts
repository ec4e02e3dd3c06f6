import { Refusal, type ContentOf } from '@docket/events';

/** Someone who signs in through an identity provider. */
export interface Person extends Readonly<ContentOf<'PersonIdentified'>> {
  readonly issuer: string;
  /** Of the token that their roles come from. */
  readonly issuedAt: string;
}

export interface PeopleState {
  /** By the id of their principal. */
  people: Map<string, Person>;
}

export function emptyPeopleState(): PeopleState {
  return { people: new Map() };
}

/** A person's `keyHash`, which no key has. */
export const NO_KEY = '';

export function isPerson({ keyHash }: { keyHash: string }): boolean {
  return keyHash === NO_KEY;
}

/** A key or a role given here would outlive what the identity provider says. */
export function refuseIfPerson(principal: { id: string; keyHash: string }): void {
  if (isPerson(principal)) {
    throw new Refusal(
      'BAD_INPUT',
      `${principal.id} is a person who signs in. They hold no key, and their roles come from the identity provider.`,
    );
  }
}
