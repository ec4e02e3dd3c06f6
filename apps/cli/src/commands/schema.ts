import { manifestJsonSchema } from '@docket/kernel';
import { print } from '../output';

export function printSchema(): void {
  print([JSON.stringify(manifestJsonSchema(), null, 2)]);
}
