import { Module, type DynamicModule } from '@nestjs/common';
import { CqrsModule } from '@nestjs/cqrs';
import { Signer } from '@docket/ledger';
import { Downloads } from '../api/downloads';
import { ErrorTranslator } from '../api/errors';
import { Metrics } from '../operations/metrics';
import { PeopleGate } from '../sign-in/people-gate';
import { Authenticator } from './authenticator';
import { DataFolder } from './data-folder';
import { Feeds } from './feeds';
import { Log } from './log';
import { ReadStateHandler } from './read-state';
import { Receipts } from './receipts';
import { RecordInputHandler } from './record-input';
import { Retries } from './retries';
import { Settings } from './settings';
import { Waits } from './waits';
import { Workspaces, type Surroundings } from './workspaces';

@Module({})
export class CoreModule {
  static with(
    { settings, folder, signer, log, metrics }: Surroundings,
    workspaces: Workspaces,
    errors: ErrorTranslator,
  ): DynamicModule {
    const shared = [
      { provide: Settings, useValue: settings },
      { provide: DataFolder, useValue: folder },
      { provide: ErrorTranslator, useValue: errors },
      { provide: Signer, useValue: signer },
      { provide: Log, useValue: log },
      { provide: Metrics, useValue: metrics },
      { provide: Workspaces, useValue: workspaces },
      Authenticator,
      Downloads,
      Feeds,
      Receipts,
      Retries,
      Waits,
    ];
    return {
      module: CoreModule,
      global: true,
      imports: [CqrsModule.forRoot()],
      providers: [...shared, PeopleGate, RecordInputHandler, ReadStateHandler],
      exports: shared,
    };
  }
}
