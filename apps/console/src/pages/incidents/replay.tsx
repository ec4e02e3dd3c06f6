import { ActionIcon, Alert, Slider } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import type { ReplayFindings } from '../../api/replay';
import { LeadUpToEvent } from '../../domain/conversation/lead-up';
import { Card, clip, count, Empty, Failure, Loaded, Loading, Time, useUrlState } from '../../ui';
import type { Incident } from './incident-query';
import { Moment } from './moment';
import { StepCard } from './step-card';
import { StepList } from './step-list';
import { involvedIn, sessionStepOf, toneOf, usePlace, useSteps, type Place } from './steps';
import { marksOf, StepUnderWhatIf, WhatIf } from './what-if';

/** Browsers limit how often a page may change its address. */
const ADDRESS_PAUSE_MS = 250;

/** A step's address is the number of its event, which stays the same when the scope changes. */
export function Replay({ incident }: { incident: Incident }): ReactNode {
  const [{ step: address }, setUrl] = useUrlState('step');
  const query = usePlace(incident.id, /^\d{1,15}$/.test(address ?? '') ? Number(address) : 0);
  return (
    <Loaded query={query} rows={8}>
      {(place) => (
        <Player
          incident={incident}
          place={place}
          address={address}
          isPlaced={!query.isPlaceholderData}
          onAddress={(position) => setUrl({ step: String(position) })}
        />
      )}
    </Loaded>
  );
}

interface PlayerProps {
  incident: Incident;
  place: Place;
  address: string | undefined;
  /** Whether `place` is that of `address` yet. */
  isPlaced: boolean;
  onAddress: (position: number) => void;
}

function Player({ incident, place, address, isPlaced, onAddress }: PlayerProps): ReactNode {
  const { total } = place;
  // Where the person has moved to, until the address has caught up.
  const [moved, setMoved] = useState<number>();
  const index = Math.min(moved ?? place.index, total - 1);
  const [inSight, setInSight] = useState<number[]>([]);
  const { steps: loaded, error } = useSteps(incident.id, [0, Math.max(0, index), ...inSight]);
  const steps = useMemo(() => [...loaded.values()], [loaded]);
  const step = loaded.get(index);
  const sessionStep = step && sessionStepOf(step);
  const isAddressed = String(step?.position) === address;
  if (moved !== undefined && isPlaced && isAddressed) setMoved(undefined);
  const unaddressed = moved === undefined ? undefined : step?.position;
  useEffect(() => {
    if (unaddressed === undefined) return undefined;
    const timer = setTimeout(() => onAddress(unaddressed), ADDRESS_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [unaddressed, onAddress]);

  const [whatIf, setWhatIf] = useState<ReplayFindings>();
  const markOf = useMemo(() => marksOf(whatIf), [whatIf]);
  const { agents } = incident.scope;
  const involved = useMemo(() => [...new Set([...agents, ...involvedIn(steps)])], [agents, steps]);
  const show = (to: number): void => setMoved(Math.max(0, Math.min(to, total - 1)));
  const showPosition = (position: number): void => {
    setMoved(undefined);
    onAddress(position);
  };
  // The slider and the tabs have their own use for the arrows.
  const onArrow = (by: number) => (event: KeyboardEvent) =>
    (event.target as Element).closest('[role=slider], [role=tab], [role=dialog]') ?? show(index + by);
  useHotkeys([
    ['ArrowLeft', onArrow(-1), { preventDefault: false }],
    ['ArrowRight', onArrow(1), { preventDefault: false }],
  ]);
  if (total === 0)
    return (
      <Card>
        <Empty title="Nothing lies in this incident's scope">
          Widen the scope under “Record and deadline”.
        </Empty>
      </Card>
    );

  return (
    <div className="stack">
      <div className="card scrubber">
        <ActionIcon
          variant="default"
          size="lg"
          aria-label="Previous step"
          disabled={index === 0}
          onClick={() => show(index - 1)}
        >
          <ChevronLeft size={16} />
        </ActionIcon>
        <ActionIcon
          variant="default"
          size="lg"
          aria-label="Next step"
          disabled={index === total - 1}
          onClick={() => show(index + 1)}
        >
          <ChevronRight size={16} />
        </ActionIcon>
        <div className="scrubber-track">
          <div className="scrubber-marks" aria-hidden>
            {[...loaded].map(
              ([at, each]) =>
                toneOf(each) !== 'neutral' && (
                  <i
                    key={each.position}
                    data-tone={markOf(each) ? 'info' : toneOf(each)}
                    style={{ left: `${(100 * at) / Math.max(1, total - 1)}%` }}
                  />
                ),
            )}
          </div>
          <Slider
            thumbLabel="Step"
            label={null}
            size="sm"
            thumbSize={16}
            min={1}
            max={Math.max(2, total)}
            value={index + 1}
            onChange={(value) => show(value - 1)}
          />
        </div>
        <div className="small">
          <strong>
            Step {count(index + 1)} of {count(total)}
          </strong>
          <div className="muted">{step && <Time value={step.time} />}</div>
        </div>
      </div>
      <Failure title="Some steps could not be loaded" error={error} />
      {step && address && isPlaced && moved === undefined && !isAddressed && (
        <Alert color="yellow" title={`Event ${clip(address, 20)} is no step of this incident`}>
          Its scope may have changed since the link was made. A step near it is shown.
        </Alert>
      )}
      <div className="replay">
        <StepList
          steps={loaded}
          total={total}
          index={index}
          markOf={markOf}
          onChoose={show}
          onScroll={setInSight}
        />
        <div className="stack">
          {step ? (
            <>
              <StepCard incident={incident.id} step={step}>
                {whatIf && markOf(step) && <StepUnderWhatIf findings={whatIf} step={step} />}
              </StepCard>
              {sessionStep !== undefined && <LeadUpToEvent step={sessionStep} event={step.position} />}
              <Moment step={step} involved={involved} />
            </>
          ) : (
            <Card>
              <Loading />
            </Card>
          )}
        </div>
        <WhatIf
          incident={incident.id}
          steps={steps}
          involved={involved}
          findings={whatIf}
          onFindings={setWhatIf}
          onChoose={showPosition}
        />
      </div>
    </div>
  );
}
