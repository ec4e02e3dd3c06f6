export { compileCondition as compileInCurrentReading } from './expressions/condition';
export { inEachReading } from './expressions/hosts';
