import { Inject, type Type } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import { CommandHandler, QueryHandler } from '@nestjs/cqrs';
import { CommandTable } from './command-table';
import type { Declared, Message } from './declare';
import { Pipeline } from './pipeline';

/** The bus's handler for a declaration. It is the only one, so nothing on the bus can skip the pipeline. */
export function handlerOf(declared: Declared): Type {
  const { declaration } = declared;

  @((declaration.kind === 'command' ? CommandHandler : QueryHandler)(declared))
  class Handler {
    @Inject(Pipeline) private readonly pipeline!: Pipeline;
    @Inject(ModuleRef) private readonly modules!: ModuleRef;
    @Inject(CommandTable) private readonly commands!: CommandTable;
    private services: unknown[] = [];

    onModuleInit(): void {
      this.services = (declaration.inject ?? []).map((token): unknown =>
        this.modules.get(token, { strict: false }),
      );
      if (declaration.kind === 'command')
        this.commands.set(declaration.name, { declaration, services: this.services });
    }

    execute(message: Message): Promise<unknown> {
      return this.pipeline.handle(declaration, message, this.services);
    }
  }
  return Handler;
}
