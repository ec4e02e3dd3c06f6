import { Injectable } from '@nestjs/common';
import type { Declaration } from './declare';

export interface KnownCommand {
  declaration: Declaration;
  /** What its `inject` names. */
  services: unknown[];
}

/** Every command by its name, so that one can be asked for before it is given. */
@Injectable()
export class CommandTable extends Map<string, KnownCommand> {
  constructor() {
    super();
  }
}
