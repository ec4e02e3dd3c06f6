import { Module, type DynamicModule } from '@nestjs/common';
import { GraphQLModule } from '@nestjs/graphql';
import { MercuriusDriver, type MercuriusDriverConfig } from '@nestjs/mercurius';
import { ErrorTranslator } from './api/errors';
import { graphqlOptions } from './api/options';
import { AttemptsResolver } from './attempts/attempts.resolver';
import { BeginAttemptHandler } from './attempts/begin-attempt';
import { StepAttemptHandler } from './attempts/step-attempt';
import { Authenticator } from './core/authenticator';
import { ClockResolver } from './clock/clock.resolver';
import { CorrectClockHandler } from './clock/correct-clock';
import { CoreModule } from './core/core.module';
import type { Surroundings, Workspaces } from './core/workspaces';
import { ErasureModule } from './erasure/erasure.module';
import { GrantsResolver } from './grants/grants.resolver';
import { EvidenceController } from './history/evidence.controller';
import { HistoryResolver } from './history/history.resolver';
import { ReplayHandler } from './history/replay';
import { SearchEventsHandler } from './history/search-events';
import { IncidentsModule } from './incidents/incidents.module';
import { InvestigationsModule } from './investigations/investigations.module';
import { JobsModule } from './jobs/jobs.module';
import { KurrentModule } from './kurrent/kurrent.module';
import { ApplyManifestHandler } from './manifest/apply-manifest';
import { ManifestResolver } from './manifest/manifest.resolver';
import { ObserverModule } from './observer/observer.module';
import { OperationsController } from './operations/operations.controller';
import { PolicyResolver } from './policy/policy.resolver';
import { PrincipalsResolver } from './principals/principals.resolver';
import { FollowUpHandler } from './proposals/follow-up';
import { ProposalsResolver } from './proposals/proposals.resolver';
import { AwaitProposalHandler } from './proposals/await-proposal';
import { ProposeHandler } from './proposals/propose';
import { SearchProposalsHandler } from './proposals/search-proposals';
import { ReportsModule } from './reports/reports.module';
import { SignInModule } from './sign-in/sign-in.module';
import { StandingResolver } from './standing/standing.resolver';
import { AuditsResolver } from './studies/audits.resolver';
import { StudiesResolver } from './studies/studies.resolver';
import { TiersModule } from './tiers/tiers.module';
import { TreesResolver } from './trees/trees.resolver';
import { UpgradeResolver } from './upgrade/upgrade.resolver';
import { WebhooksModule } from './webhooks/webhooks.module';
import { AcceptRestoreHandler } from './workspaces/accept-restore';
import { CreateWorkspaceHandler } from './workspaces/create-workspace';
import { WorkspacesResolver } from './workspaces/workspaces.resolver';

const FEATURE_MODULES = [
  ObserverModule,
  WebhooksModule,
  KurrentModule,
  ErasureModule,
  IncidentsModule,
  ReportsModule,
  JobsModule,
  InvestigationsModule,
  SignInModule,
  TiersModule,
];

const FEATURES = [
  [PrincipalsResolver, StandingResolver, TreesResolver, GrantsResolver, PolicyResolver],
  [ProposalsResolver, ProposeHandler, FollowUpHandler, AwaitProposalHandler, SearchProposalsHandler],
  [AttemptsResolver, BeginAttemptHandler, StepAttemptHandler, StudiesResolver, AuditsResolver],
  [HistoryResolver, SearchEventsHandler, ReplayHandler],
  [ManifestResolver, ApplyManifestHandler],
  [WorkspacesResolver, CreateWorkspaceHandler, AcceptRestoreHandler, UpgradeResolver],
  [ClockResolver, CorrectClockHandler],
];

@Module({})
export class AppModule {
  static with(around: Surroundings, workspaces: Workspaces): DynamicModule {
    const { limits } = around.settings;
    const errors = new ErrorTranslator(around.log, limits, around.settings.adminKey);
    return {
      module: AppModule,
      imports: [
        CoreModule.with(around, workspaces, errors),
        ...FEATURE_MODULES,
        GraphQLModule.forRootAsync<MercuriusDriverConfig>({
          driver: MercuriusDriver,
          inject: [Authenticator],
          useFactory: (authenticator: Authenticator) => graphqlOptions(authenticator, errors, limits),
        }),
      ],
      controllers: [OperationsController, EvidenceController],
      providers: FEATURES.flat(),
    };
  }
}
