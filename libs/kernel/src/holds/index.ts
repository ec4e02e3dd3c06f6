export { HeldEvents } from './held-events';
export { HeldPatches } from './held-patches';
export { Outlines } from './outlines';
