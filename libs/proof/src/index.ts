export * from './checkpoint';
export * from './content';
export * from './evidence';
export * from './evidence-verifier';
export * from './merkle';
export * from './merkle-proofs';
export * from './note';
export * from './proof-shape';
export { ProofError } from './encoding';
