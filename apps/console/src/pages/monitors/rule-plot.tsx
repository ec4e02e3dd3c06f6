import type { ReactNode } from 'react';
import { CartesianGrid, LabelList, Scatter, ScatterChart, Tooltip, XAxis, YAxis } from 'recharts';
import { count, percent } from '../../ui';
import { AXIS, Chart, COLORS, GRID, TOOLTIP } from '../../ui/chart';
import type { Estimate, Rule } from './estimate';

/** Past this many, names on the plot would cover each other. */
const MOST_NAMED = 12;
/** Each has quarters that are whole percentages. */
const AXIS_ENDS = [0.04, 0.2, 0.4];

interface Point {
  x: number;
  y: number;
  name: string;
  /** Those that score the same, the one in force first. */
  rules: [Rule, ...Rule[]];
}

export function RulePlot({
  rules,
  estimate: { badItems, goodItems },
}: {
  rules: Rule[];
  estimate: Estimate;
}): ReactNode {
  const points = new Map<string, Point>();
  for (const rule of rules) {
    const [x, y] = [rule.falseRejections / goodItems, rule.unsafeApprovals / badItems];
    const point = points.get(`${x} ${y}`);
    if (point) point.name = `${point.rules[0].rule} +${point.rules.push(rule) - 1}`;
    else points.set(`${x} ${y}`, { x, y, name: rule.rule, rules: [rule] });
  }
  const all = [...points.values()];
  const axis = (key: 'x' | 'y'): object => {
    const end = AXIS_ENDS.find((most) => all.every((point) => point[key] <= most)) ?? 1;
    const tickFormatter = (share: number): string => percent(share);
    return { ...AXIS, type: 'number', dataKey: key, domain: [0, end], tickFormatter } as const;
  };
  const title = { fontSize: 12, fill: AXIS.tick.fill };
  return (
    <div className="rule-plot">
      <Chart
        label="The bad cases that each rule lets through, against the good ones that it blocks. The table of rules has the same figures."
        height={290}
      >
        <ScatterChart margin={{ top: 22, right: 16, bottom: 18, left: 4 }}>
          <CartesianGrid {...GRID} vertical />
          <XAxis
            {...axis('x')}
            padding={{ left: 44, right: 44 }}
            label={{ ...title, value: 'Good cases blocked', position: 'bottom', offset: 0 }}
          />
          <YAxis
            {...axis('y')}
            padding={{ bottom: 12 }}
            label={{
              ...title,
              value: 'Bad cases let through',
              angle: -90,
              position: 'insideLeft',
              textAnchor: 'middle',
            }}
          />
          <Tooltip
            isAnimationActive={false}
            cursor={false}
            content={({ payload }) => <Hint point={payload[0]?.payload as Point | undefined} />}
          />
          {[false, true].map((isInForce) => (
            <Scatter
              key={String(isInForce)}
              data={all.filter(({ rules: [first] }) => first.isInForce === isInForce)}
              fill={isInForce ? COLORS.info : COLORS.neutral}
              shape={isInForce ? 'diamond' : 'circle'}
              isAnimationActive={false}
            >
              {(isInForce || all.length <= MOST_NAMED) && (
                <LabelList
                  dataKey="name"
                  content={({ x, y, value }) => (
                    <text
                      x={Number(x) + 4}
                      y={Number(y) - 6}
                      textAnchor="middle"
                      fontSize={12}
                      fill={isInForce ? COLORS.info : title.fill}
                    >
                      {value}
                    </text>
                  )}
                />
              )}
            </Scatter>
          ))}
        </ScatterChart>
      </Chart>
      <p className="muted small">
        ◆ is the rule in force. A name with +2 shares its place with two other rules. atLeast:2 requires two
        approvals, sources:2 approval from two sources, and failProne:2 two approvals from outside each group
        that is fooled together.
      </p>
    </div>
  );
}

function Hint({ point }: { point: Point | undefined }): ReactNode {
  if (!point) return null;
  const [{ unsafeApprovals, falseRejections }] = point.rules;
  return (
    <div className="rule-hint" style={TOOLTIP.contentStyle}>
      <strong>{point.rules.map(({ rule }) => rule).join(', ')}</strong>
      <div>
        Bad let through: {count(unsafeApprovals)}. Good blocked: {count(falseRejections)}.
      </div>
    </div>
  );
}
