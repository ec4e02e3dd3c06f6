import { Fragment, type ReactNode } from 'react';
import { conditionExample, conditionVariables } from './examples';

export function ConditionHint({ resource, effect }: { resource: string; effect: string }): ReactNode {
  return (
    <>
      A condition, such as <code>{conditionExample(resource, effect)}</code>. It can read{' '}
      {conditionVariables(resource).map((variable, index) => (
        <Fragment key={variable}>
          {index > 0 && ', '}
          <code>{variable}</code>
        </Fragment>
      ))}
      .
    </>
  );
}
