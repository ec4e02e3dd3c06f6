import type { CardEntry } from './state';

/** How a stored card's meaning differs from version 1 of the kernel's rules, in sentences. */
export const cardChanges: (entry: CardEntry) => string[] = () => [];
