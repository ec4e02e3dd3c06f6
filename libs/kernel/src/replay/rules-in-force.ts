import type { WorkspaceState } from '../model/state';
import { VERSION_1 } from './version-1';

/** The state, for deciding an input under the rules that were in force at its position. */
export function underRulesInForce(state: WorkspaceState): WorkspaceState {
  return state.rulesVersion === 1 ? { ...state, formerRules: VERSION_1 } : state;
}
