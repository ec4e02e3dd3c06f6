import type { Json } from '@docket/json';

/** How a stored schema's meaning differs from version 1 of the kernel's rules, in sentences. */
export const schemaChanges: (schema: Json) => string[] = () => [];
