import { Slider } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import {
  CartesianGrid,
  Line,
  LineChart,
  ReferenceArea,
  ReferenceDot,
  ReferenceLine,
  XAxis,
  YAxis,
} from 'recharts';
import { Card, Columns, percent } from '../../ui';
import { AXIS, Chart, COLORS, GRID } from '../../ui/chart';
import { restartGain, type GainInputs } from '../../../../../libs/stats/src/gain';
import { MeasuredChances } from './measured-chances';

const SLIDERS: [keyof GainInputs, string][] = [
  ['running', 'A run is still going at that point'],
  ['q', 'Such a run succeeds if left alone'],
  ['tau', 'A failing run gets an alarm'],
  ['phi', 'A good run gets an alarm'],
  ['p', 'A restart succeeds in what is left'],
];

export function GainCurve(): ReactNode {
  const [chances, setChances] = useState<Required<GainInputs>>({
    running: 1,
    q: 0.5,
    p: 0.4,
    tau: 0.9,
    phi: 0.3,
  });
  const [measured, setMeasured] = useState('');
  return (
    <Card
      title="Try it with your own figures"
      description="Restarts rescue some failures and destroy some successes. This works out the balance for one task and one runtime. It is no verdict, and drives no advice."
    >
      <Columns layout="narrow-wide">
        <div className="stack">
          <MeasuredChances
            chosen={measured}
            onChoose={(name, found) => {
              setMeasured(name);
              if (found) setChances(found);
            }}
          />
          {SLIDERS.map(([name, meaning]) => (
            <div key={name}>
              <div className="chance">
                <span>
                  {meaning} {name !== 'running' && <span className="muted">({name})</span>}
                </span>
                <strong>{percent(chances[name])}</strong>
              </div>
              <Slider
                thumbLabel={meaning}
                label={null}
                size="sm"
                value={Math.round(chances[name] * 100)}
                onChange={(value) => {
                  setMeasured('');
                  setChances((old) => ({ ...old, [name]: value / 100 }));
                }}
              />
            </div>
          ))}
        </div>
        <Curve chances={chances} />
      </Columns>
    </Card>
  );
}

function Curve({ chances }: { chances: GainInputs }): ReactNode {
  const { rescued, destroyed, gain, threshold: breakEven, accuracy } = restartGain(chances);
  const line = [0, 1].map((p) => ({ p, gain: restartGain({ ...chances, p }).gain }));
  // In two steps only, so that the line moves and the axis does not.
  const reach = line.every(({ gain: end }) => Math.abs(end) <= 0.5) ? 0.5 : 1;
  const title = { fontSize: 12, fill: AXIS.tick.fill };
  const isEven = inHundred(gain) === '0';
  return (
    <div>
      <p role="status" className="gain-words">
        <strong>
          {isEven
            ? 'Restarting breaks even.'
            : `Restarting ${gain > 0 ? 'wins' : 'loses'} ${inHundred(gain)} successes in 100 runs.`}
        </strong>{' '}
        It rescues {inHundred(rescued)} and destroys {inHundred(destroyed)}. The monitor is right{' '}
        {percent(accuracy)} of the time
        {breakEven === null
          ? ', and never alarms.'
          : breakEven === 0
            ? ', and its alarms are never false.'
            : `, and acting on it does harm if fewer than ${percent(breakEven)} of restarts succeed.`}
      </p>
      <Chart label="The gain from restarting, against the chance that a restart succeeds" height={250}>
        <LineChart data={line} margin={{ top: 12, right: 18, bottom: 18, left: 4 }}>
          <CartesianGrid {...GRID} />
          <XAxis
            {...AXIS}
            type="number"
            dataKey="p"
            domain={[0, 1]}
            tickFormatter={(p: number) => percent(p)}
            label={{
              ...title,
              value: 'The chance that a restart succeeds',
              position: 'bottom',
              offset: 0,
            }}
          />
          <YAxis
            {...AXIS}
            width={52}
            domain={[-reach, reach]}
            ticks={[-1, -0.5, 0, 0.5, 1].map((tick) => tick * reach)}
            tickFormatter={(tick: number) => `${tick > 0 ? '+' : ''}${tick * 100}`}
            label={{
              ...title,
              value: 'Successes in 100 runs',
              angle: -90,
              position: 'insideLeft',
              textAnchor: 'middle',
            }}
          />
          {breakEven !== null && breakEven > 0 && (
            <ReferenceArea
              x1={0}
              x2={breakEven}
              fill={COLORS.bad}
              fillOpacity={0.08}
              label={{ ...title, value: 'Harms', position: 'insideTopLeft' }}
            />
          )}
          <ReferenceLine y={0} stroke={COLORS.neutral} />
          <Line
            dataKey="gain"
            stroke={COLORS.info}
            strokeWidth={2}
            dot={false}
            activeDot={false}
            isAnimationActive={false}
          />
          <ReferenceDot
            x={chances.p}
            y={gain}
            r={6}
            fill={gain < 0 ? COLORS.bad : COLORS.info}
            stroke="#fff"
            strokeWidth={2}
          />
        </LineChart>
      </Chart>
    </div>
  );
}

function inHundred(share: number): string {
  return String(Number(Math.abs(share * 100).toFixed(1)));
}
