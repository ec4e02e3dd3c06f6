export type * from './inputs.generated';
export { readTypeDefs } from './type-defs';
export type * from './types.generated';
