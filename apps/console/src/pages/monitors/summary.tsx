import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import { Card, count, Facts, plural } from '../../ui';
import { listOf, type Estimate } from './estimate';

const ITEMS_LINKED = 8;

export function Summary({ estimate }: { estimate: Estimate }): ReactNode {
  const { slack, badItems, goodItems, badUnits, goodUnits } = estimate;
  const { approveCoverage, rejectCoverage, approvedByAll } = estimate;
  const [coveredBad, coveredGood] = [
    Math.round(approveCoverage * badItems),
    Math.round(rejectCoverage * goodItems),
  ];
  return (
    <Card
      title="The terms of the method"
      description="The labels say nothing of an attack that nobody has tried."
    >
      <Facts
        items={{
          Cases: `${count(badItems)} bad, of ${plural(badUnits, 'kind')}, and ${count(goodItems)} good, of ${plural(goodUnits, 'kind')}.`,
          'Safe, and live': 'A rule is safe if it stops the bad cases, and live if it passes the good ones.',
          'Cross-cover': crossCoverInWords(estimate),
          Slack: `${count(slack)}: the number of monitors that this worst case leaves unfooled.`,
          Coverage: `The fooled groups below account for the verdicts on ${count(coveredBad)} of ${plural(badItems, 'bad case')} and ${count(coveredGood)} of ${plural(goodItems, 'good one')}.${
            coveredBad < badItems || coveredGood < goodItems
              ? ' Cross-cover does not speak for the rest.'
              : ''
          }`,
          'Past every monitor':
            approvedByAll.count === 0 ? (
              'No bad case was approved by every monitor.'
            ) : (
              <>
                Every monitor approved {plural(approvedByAll.count, 'bad case')}. Independent errors would
                give about {approvedByAll.expectedIfIndependent.toFixed(1)}. See{' '}
                {approvedByAll.items.slice(0, ITEMS_LINKED).map((id, index) => (
                  <Fragment key={id}>
                    {index > 0 && ', '}
                    <Link to={`/decisions/${id}`}>decision {id}</Link>
                  </Fragment>
                ))}
                .
              </>
            ),
        }}
      />
    </Card>
  );
}

function crossCoverInWords({
  crossCover,
  cover: {
    witness: { approveFooled, rejectFooled, outside },
  },
}: Estimate): string {
  const approve =
    approveFooled.length > 0
      ? `bad cases get past ${listOf(approveFooled)}`
      : 'no monitor is fooled by bad cases';
  const reject =
    rejectFooled.length > 0
      ? `good ones are held up by ${listOf(rejectFooled)}`
      : 'no monitor holds up good ones';
  const end = crossCover
    ? `That leaves ${listOf(outside)}, so cross-cover holds: while every monitor answers, some rule withstands both groups.`
    : 'That leaves nobody, so cross-cover fails: any rule either passes some bad cases or stops some good ones. Add a monitor that reads other evidence.';
  return `At worst, ${approve}, and ${reject}. ${end}`;
}
