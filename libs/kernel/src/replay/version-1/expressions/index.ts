import type { FormerRules } from '../../../former-rules';
import { compileCondition } from './condition';

/** One for each way in which version 1's time-zone functions answered. Node 20's comes first. */
export const conditionCompilers: FormerRules['compileCondition'][] = [compileCondition];
