import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import type { Study, StudyInput } from '@docket/client';
import { CurrentCaller } from '../api/context';
import { withoutNulls } from '../api/inputs';
import { pageSize, startPosition, toPage, type Page, type PageArgs } from '../api/paging';
import { FeatureResolver } from '../api/resolver';
import type { Caller } from '../core/caller';
import { studyView } from './study-view';

@Resolver()
export class StudiesResolver extends FeatureResolver {
  @Query()
  async study(@CurrentCaller() caller: Caller, @Args('name') name: string): Promise<Study | undefined> {
    // A study is replaced, never edited, so it can be worked on outside the sequencer's turn.
    const study = await this.read(caller, undefined, ({ state }) => state.studies.get(name));
    return study && studyView(study);
  }

  @Query()
  async studies(@CurrentCaller() caller: Caller, @Args() args: PageArgs): Promise<Page<Study>> {
    const [size, from] = [pageSize(args, this.settings.limits), startPosition(args)];
    const all = await this.read(caller, undefined, ({ state }) => [...state.studies.values()]);
    const { nodes, pageInfo } = toPage(
      all.filter(({ position }) => position >= from),
      size,
      ({ position }) => position,
    );
    return { nodes: nodes.map(studyView), pageInfo };
  }

  @Mutation()
  async registerStudy(
    @CurrentCaller() caller: Caller,
    @Args('input') input: StudyInput,
  ): Promise<Study | undefined> {
    const { alpha = 0.05, kind = 'CLEAN', attemptTimeoutSeconds = 86_400, ...design } = withoutNulls(input);
    const data = { ...design, alpha, kind, attemptTimeoutSeconds };
    const study = await this.recordAndRead(caller, { type: 'StudyRegistered', data }, ({ studies }) =>
      studies.get(input.name),
    );
    return study && studyView(study);
  }
}
