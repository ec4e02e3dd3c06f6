import type { Sender } from '@docket/engine';

export interface RequestContext {
  sender: Sender;
}
