import type { InputType } from '@docket/events';
import type { Decider } from '../model/decider';
import { accessReviews } from './access-reviews/access-reviews';
import { attempts } from './attempts/attempts';
import { cancellation } from './attempts/cancellation';
import { restarts } from './attempts/restarts';
import { studies } from './attempts/studies';
import { changes } from './changes/changes';
import { erasure } from './erasure/erasure';
import { grants } from './grants/grants';
import { incidents } from './incidents/incidents';
import { notifications } from './incidents/notifications';
import { maturity } from './maturity/maturity';
import { moves } from './moves/moves';
import { observer } from './observer/observer';
import { policy } from './policy/policy';
import { keys } from './principals/keys';
import { people } from './principals/people';
import { principals } from './principals/principals';
import { followUps } from './proposals/follow-up';
import { proposals } from './proposals/proposals';
import { spending } from './proposals/spending';
import { waiting } from './proposals/waiting';
import { memory } from './sessions/memory';
import { sessions } from './sessions/sessions';
import { standing } from './standing/standing';
import { freezes } from './freezes/freezes';
import { treeOrders } from './trees/orders';
import { trees } from './trees/trees';
import { adoption } from './upgrade/adoption';
import { versions } from './versions';
import { webhooks } from './webhooks/webhooks';
import { clock } from './workspace/clock';
import { reads } from './workspace/reads';
import { requests } from './workspace/requests';
import { workspace } from './workspace/workspace';

/** They react, fold and fire deadlines in this order, so each sees what those before it drew. */
const concepts = [
  workspace,
  adoption,
  clock,
  principals,
  keys,
  people,
  standing,
  trees,
  treeOrders,
  grants,
  accessReviews,
  freezes,
  moves,
  policy,
  spending,
  proposals,
  followUps,
  sessions,
  memory,
  attempts,
  restarts,
  studies,
  cancellation,
  observer,
  waiting,
  maturity,
  webhooks,
  incidents,
  notifications,
  erasure,
  reads,
  requests,
  changes,
  versions,
] as const;

type InputsOf<Concept> = Concept extends { decide: infer Cases } ? keyof Cases : never;
type Undecided = Exclude<InputType, InputsOf<(typeof concepts)[number]>>;

/** Does not compile while some input has no decider. */
const complete: [Undecided] extends [never] ? typeof concepts : { missing: Undecided } = concepts;

export const CONCEPTS = complete as readonly unknown[] as readonly Decider<InputType>[];
