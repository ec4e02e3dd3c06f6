import { graphql, type Schema } from '../../api/graphql';
import { dialog, type Dialog } from '../../forms/dialog';
import { LongTextField, NumberField, SelectField, TextField } from '../../forms/fields';
import type { Problem } from '../../forms/form';
import { numberProblem } from '../../forms/numbers';
import { clip, plural } from '../../ui';

const REGISTER = graphql(`
  mutation RegisterStudy($input: StudyInput!) { registerStudy(input: $input) { name } }
`);
const CANCEL = graphql(`
  mutation CancelStudy($name: ID!, $reason: String!, $expectedWithdrawals: Int) {
    cancelStudy(name: $name, reason: $reason, expectedWithdrawals: $expectedWithdrawals) { name }
  }
`);

const BLANK = {
  design: 'cells',
  name: '',
  runtime: '',
  budget: '',
  monitor: '',
  threshold: '',
  tasks: '',
  at: '',
  runsPerTask: '',
  alarms: '',
  kind: 'CLEAN',
};
const DESIGNS = {
  cells: 'Tasks repeat: compare each one, restarting none',
  trial: 'Tasks differ: toss a coin at each first alarm',
};
const COUNT = { whole: true, min: 1, max: 2 ** 31 - 1 };
const TASKS_NAMED = 10;

export const RESTART_KINDS: Record<Schema<'RestartKind'>, string> = {
  CLEAN: 'A clean restart',
  CONTEXT_RESET: 'A restart that clears the context and keeps the edits',
  STATE_PRESERVING: 'A restart that keeps the state',
};

export function registerDialog(): Dialog {
  return dialog({
    id: 'register a study',
    title: 'Register a study',
    description:
      'The question is fixed before any of its runs is seen, and cannot be changed. Its verdicts then drive restarts, and replace those of any earlier study of the same question.',
    needsApproval: true,
    confirm: 'Register',
    reason: false,
    size: 'lg',
    initial: BLANK,
    uniqueField: 'name',
    fields(form) {
      const isTrial = form.values.design === 'trial';
      return (
        <>
          <SelectField form={form} name="design" label="Design" options={DESIGNS} />
          <div className="fields">
            <TextField form={form} name="name" label="Name" />
            <TextField form={form} name="runtime" label="Runtime" />
            <NumberField form={form} name="budget" label="Budget, in calls" {...COUNT} min={2} />
          </div>
          <div className="fields">
            <TextField
              form={form}
              name="monitor"
              label="Monitor"
              description="Restart only on its alarms."
              optional={!isTrial}
            />
            <NumberField
              form={form}
              name="threshold"
              label="Lowest score that counts"
              description="Such as 0.8."
              optional
            />
          </div>
          {isTrial ? (
            <div className="fields">
              <NumberField form={form} name="alarms" label="Alarmed attempts to assign" {...COUNT} />
              <SelectField form={form} name="kind" label="Kind of restart" options={RESTART_KINDS} />
            </div>
          ) : (
            <>
              <LongTextField form={form} name="tasks" label="Tasks" description="One to a line." />
              <div className="fields">
                <TextField
                  form={form}
                  name="at"
                  label="Decide after these calls"
                  placeholder="16, 40"
                  check={timesProblem}
                />
                <NumberField form={form} name="runsPerTask" label="Runs of each task" {...COUNT} />
              </div>
            </>
          )}
        </>
      );
    },
    validate: ({ design, at, budget, monitor, threshold, tasks }) => ({
      monitor: threshold.trim() !== '' && monitor.trim() === '' && 'Name the monitor whose scores these are.',
      ...(design === 'cells' && {
        at: timesIn(at).some((time) => Number(time) >= Number(budget)) && 'Each must be below the budget.',
        tasks: hasRepeats(linesIn(tasks)) && 'A task is given twice.',
      }),
    }),
    submit: (values, send) => send(REGISTER, { input: inputOf(values) }),
  });
}

interface OpenStudy {
  name: string;
  cancellingWithdraws: { study: string; task: string | null }[];
}

export function cancelDialog({ name, cancellingWithdraws: withdrawn }: OpenStudy): Dialog {
  const named = withdrawn
    .slice(0, TASKS_NAMED)
    .map(({ study, task }) => (task === null ? study : `${clip(task, 60)} (${study})`));
  const effect =
    withdrawn.length === 0
      ? 'Earlier verdicts stay in force.'
      : `They go against ${plural(withdrawn.length, 'verdict')} to restart, which will be withdrawn: ${named.join(', ')}${withdrawn.length > named.length ? ' and more' : ''}.`;
  return dialog({
    id: `cancel study ${name}`,
    title: `Cancel the study ${name}?`,
    description: `It enrols no more attempts and never gives a verdict. Its outcomes so far stay on record, with your name and reason. ${effect}`,
    needsApproval: true,
    confirm: 'Cancel the study',
    danger: true,
    submit: ({ reason }, send) => send(CANCEL, { name, reason, expectedWithdrawals: withdrawn.length }),
  });
}

/** A bare comma or space may be inside one number, as in 1,200. */
function timesIn(text: string): string[] {
  return text.trim().split(/\s*,\s+/);
}

function timesProblem(text: string): Problem {
  const times = timesIn(text);
  if (times.some((time) => numberProblem(time, COUNT)))
    return 'Write whole numbers from 1, with a comma and a space between them, such as 16, 1200.';
  return hasRepeats(times.map(Number)) && 'A number is given twice.';
}

function linesIn(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || []);
}

function hasRepeats(list: unknown[]): boolean {
  return new Set(list).size < list.length;
}

function inputOf(form: typeof BLANK): Schema<'StudyInput'> {
  return {
    name: form.name.trim(),
    runtime: form.runtime.trim(),
    budget: Number(form.budget),
    monitor: form.monitor.trim() || undefined,
    threshold: form.threshold.trim() ? Number(form.threshold) : undefined,
    ...(form.design === 'trial'
      ? { alarms: Number(form.alarms), kind: form.kind as Schema<'RestartKind'> }
      : {
          tasks: linesIn(form.tasks),
          at: timesIn(form.at).map(Number),
          runsPerTask: Number(form.runsPerTask),
        }),
  };
}
