import type { InputType } from '@docket/events';
import { attempts } from './attempts/attempts';
import { restarts } from './attempts/restarts';
import { studies } from './attempts/studies';
import { clock } from './clock/clock';
import type { Decider } from './decider';
import { erasure } from './erasure/erasure';
import { followUps } from './gate/follow-up';
import { proposals } from './gate/proposal';
import { grants } from './grants/grants';
import { incidents } from './incidents/incidents';
import { maturity } from './maturity/maturity';
import { observer } from './observer/observer';
import { people } from './people/people';
import { policy } from './policy/policy';
import { principals } from './principals';
import { requests } from './requests';
import { standing } from './standing';
import { trees } from './trees';
import { adoption } from './upgrade/adoption';
import { waiting } from './waiting/waiting';
import { webhooks } from './webhooks/webhooks';
import { workspace } from './workspace';

/** They react, fold and fire deadlines in this order, so each sees what those before it drew. */
const concepts = [
  workspace,
  adoption,
  clock,
  principals,
  people,
  standing,
  trees,
  grants,
  policy,
  proposals,
  followUps,
  attempts,
  restarts,
  studies,
  observer,
  waiting,
  maturity,
  webhooks,
  incidents,
  erasure,
  requests,
] as const;

type InputsOf<Concept> = Concept extends { decide: infer Cases } ? keyof Cases : never;
type Undecided = Exclude<InputType, InputsOf<(typeof concepts)[number]>>;

/** Does not compile while some input has no decider. */
const complete: [Undecided] extends [never] ? typeof concepts : { missing: Undecided } = concepts;

export const CONCEPTS = complete as readonly unknown[] as readonly Decider<InputType>[];
