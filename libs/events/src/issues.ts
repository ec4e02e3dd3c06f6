import type { z } from 'zod';
import { formatPlace, Refusal, type Issue, type Place } from './refusal';

const MAX_ISSUES_SHOWN = 5;

export function describeIssues(error: z.ZodError): string {
  const shown = issuesIn(error).map(({ path, message }) =>
    path.length === 0 ? message : `${formatPlace(path)}: ${message}`,
  );
  const more = error.issues.length - MAX_ISSUES_SHOWN;
  return shown.join('; ') + (more > 0 ? `; and ${more} more` : '');
}

export function parseOrRefuse<T>(schema: z.ZodType<T>, value: unknown): T {
  const { success, data, error } = schema.safeParse(value);
  if (!success)
    throw new Refusal('BAD_INPUT', describeIssues(error), { issues: issuesIn(error, inPlainWords) });
  return data;
}

const KINDS: Partial<Record<string, string>> = {
  array: 'a list',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  object: 'an object',
  record: 'an object',
  string: 'text',
};

/** Only for issues, which a form shows. A description can be part of a decision, so its words stay as they are. */
function inPlainWords(issue: z.core.$ZodIssue): string {
  const kind =
    issue.code === 'invalid_type' && issue.message.startsWith('Invalid input') && KINDS[issue.expected];
  return kind ? `must be ${kind}` : issue.message;
}

function issuesIn(
  { issues }: z.ZodError,
  word = (issue: z.core.$ZodIssue): string => issue.message,
): Issue[] {
  return issues.slice(0, MAX_ISSUES_SHOWN).flatMap((issue) => {
    // JSON has no symbols for keys.
    const path = issue.path as Place;
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map((key) => ({ path: [...path, key], message: 'unknown field' }));
    return { path, message: issue.message.endsWith('received undefined') ? 'is missing' : word(issue) };
  });
}
