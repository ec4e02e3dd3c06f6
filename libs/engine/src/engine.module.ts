import { Module, type DynamicModule } from '@nestjs/common';
import { CqrsModule } from '@nestjs/cqrs';
import { Signer } from '@docket/ledger';
import { ErasureUpkeep } from './compliance/erasure/erasure-upkeep';
import { Exporter } from './compliance/investigations/exporter';
import { MadeReports } from './compliance/reports/made-reports';
import { ReportDrawer } from './compliance/reports/report-drawer';
import { ReadSummaries } from './core/audit/read-summaries';
import { Admission } from './core/bus/admission';
import type { Declared } from './core/bus/declare';
import { handlerOf } from './core/bus/handlers';
import { CommandTable } from './core/bus/command-table';
import { Pipeline } from './core/bus/pipeline';
import { ReadAudit } from './core/bus/read-audit';
import { DataFolder } from './core/config/data-folder';
import { Log } from './core/config/log';
import { Refusals } from './core/config/refusals';
import { Settings } from './core/config/settings';
import { JobRunner } from './core/jobs/job-runner';
import { Jobs } from './core/jobs/jobs';
import { Feeds } from './core/reading/feeds';
import { Waits } from './core/reading/waits';
import { Authenticator } from './core/sign-in/authenticator';
import { KeyUses } from './core/sign-in/key-uses';
import { People, TokenVerifier } from './core/sign-in/people';
import { Workspaces, type EngineDependencies } from './core/workspaces/workspaces';
import * as declarations from './declarations';
import { TreeWatches } from './gate/trees/changes/tree-watches';
import { LostSessions } from './gate/sessions/lost-sessions';
import { AddressGuard } from './oversight/webhooks/address-guard';
import { ProgressStore } from './oversight/webhooks/progress-store';
import { ChangeFeeds } from './platform/changes/change-feeds';

export const DECLARED: Declared[] = Object.values(declarations);

/** What adapters and the server's background work may use beside the bus. */
const SHARED = [Admission, Authenticator, Jobs, ProgressStore];
const INTERNAL = [
  Pipeline,
  ReadAudit,
  ReadSummaries,
  CommandTable,
  People,
  KeyUses,
  Feeds,
  ChangeFeeds,
  TreeWatches,
  Waits,
  JobRunner,
  Exporter,
  MadeReports,
  ReportDrawer,
  ErasureUpkeep,
  LostSessions,
];

@Module({})
export class EngineModule {
  static with(
    { settings, folder, signer, log }: EngineDependencies,
    workspaces: Workspaces,
    tokens?: TokenVerifier,
  ): DynamicModule {
    const given = [
      { provide: Settings, useValue: settings },
      { provide: DataFolder, useValue: folder },
      { provide: Signer, useValue: signer },
      { provide: Log, useValue: log },
      { provide: Workspaces, useValue: workspaces },
      { provide: Refusals, useValue: new Refusals(log, settings.adminKey) },
      { provide: AddressGuard, useValue: new AddressGuard(settings.webhookNetworks) },
      ...(tokens ? [{ provide: TokenVerifier, useValue: tokens }] : []),
    ];
    return {
      module: EngineModule,
      global: true,
      imports: [CqrsModule.forRoot()],
      providers: [...given, ...SHARED, ...INTERNAL, ...DECLARED.map(handlerOf)],
      exports: [...given, ...SHARED],
    };
  }
}
