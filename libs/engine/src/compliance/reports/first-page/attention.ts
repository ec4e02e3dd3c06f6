// What someone should act on or explain, in sentences. Every gap is here, whichever section holds its figure.
import type { AttentionItem, ClauseMapping, Figure } from '@docket/contract';
import { counted, listed, minuteOf, times } from '../../../core/sentences/words';
import type { IncidentFacts } from '../../incidents/incident-view';
import { sentTo } from '../../incidents/notifications';
import type { Timeline } from '../../incidents/timeline';
import type { Composer } from '../composer';

/** `many` counts the figure in a noun, `often` in times, and `incidents` names those behind it. */
type Wording = (words: { many: (noun: string) => string; often: string; incidents: string }) => string;

/** The gravest first. Some are no gap under any clause, and are told all the same. */
const WORDINGS: Record<string, Wording> = {
  'ledger/rootDiffers': () =>
    'The ledger contradicts its signed checkpoint, so no figure here can be relied on',
  'ledger/damaged': ({ many }) => `The content of ${many('event')} is damaged or altered`,
  'ledger/readOnly': () => 'A fault keeps the ledger read-only, so this report is only a draft',
  'incidents/notification/OVERDUE': ({ incidents }) =>
    `No authority has been told of ${incidents}, and the deadline has passed`,
  'incidents/notification/DUE': ({ incidents }) => `An authority has yet to be told of ${incidents}`,
  'incidents/notification/LATE': ({ incidents }) =>
    `An authority was told of ${incidents} after the deadline`,
  'incidents/owed/COMPLETE_REPORT': ({ incidents }) =>
    `The authority has only an incomplete report of ${incidents}, and Article 73(5) asks for a complete one`,
  'incidents/owed/PROVIDER': ({ incidents }) =>
    `Nothing shows that the system's provider was told of ${incidents}, as Article 26(5) asks of a deployer. If you are the provider, say so in the assessment`,
  'incidents/notification/NOT_ASSESSED': ({ incidents }) =>
    `Nobody has assessed ${incidents}, so a deadline may be running unseen`,
  'stops/passed': ({ many }) => `Docket let ${many('action')} through during a stop`,
  'changes/recoveries': ({ often }) => `Whoever runs the server went past its controls ${often}`,
  'changes/weakened': ({ often }) => `Change control was weakened ${often}`,
  'labels/approvedBad': ({ many }) =>
    `Docket approved ${many('proposal')} that someone later found to be bad`,
  'calls/claimedThoughDenied': ({ many }) => `Shadow mode let agents run ${many('denied call')}`,
  'calls/claimedNoOutcome': ({ many }) => `No outcome was reported for ${many('call')} that may have run`,
  'trees/waivers': ({ many }) => `Operators waived a tree's invariants in ${many('order')}`,
  'reviews/expired': ({ many }) => `Reviewers let ${many('proposal')} run out of time`,
  'ledger/restores': ({ often }) =>
    `The ledger was restored from a backup ${often}, so events may be missing`,
  'ledger/droppedEarly': ({ many }) =>
    `Retention dropped the content of ${many('event')} before six months had passed`,
  'ledger/shortRetention': () => 'Retention was set to keep content for less than six months',
  'holds/retentionPaused': ({ many }) =>
    `Under ${many('legal hold')}, some content is kept past the retention period`,
  'monitors/verdict/CANNOT_BE_MET': ({ many }) =>
    `In ${many('tier')}, the rule needs a monitor that cannot answer`,
  'monitors/verdict/PASSES_BAD': ({ many }) => `In ${many('tier')}, the monitors let known bad cases through`,
  'monitors/unsafeRule': ({ many }) =>
    `In ${many('tier')}, monitors that fall for the same cases are enough to approve`,
  'monitors/noCrossCover': ({ many }) =>
    `In ${many('tier')}, no way of combining the monitors both stops the bad cases and passes the good`,
  'monitors/failed': ({ often }) => `A rule monitor failed ${often}, and so gave no judgment`,
  'monitors/unestimated': ({ many }) =>
    `In ${many('tier')}, nobody can tell how well the monitors work until both good and bad cases are labelled`,
  'monitors/verdict/TOO_FEW_CASES': ({ many }) =>
    `In ${many('tier')}, too few cases are labelled to call the monitors safe`,
  'monitors/verdict/AWAITING_JUDGMENTS': ({ many }) =>
    `In ${many('tier')}, the monitors have yet to judge some labelled cases`,
  'maturity/unsupported': ({ many }) =>
    `In ${many('case')}, an agent acts without review though its labels no longer support that`,
  'access/undecided': ({ many }) => `Access reviews closed with ${many('row')} unreviewed`,
  'access/rolesLeft': ({ many }) => `The identity provider still gave ${many('role')} that a review rejected`,
};

export function attention(
  the: Composer,
  mapping: ClauseMapping[],
  incidents: IncidentFacts[],
): AttentionItem[] {
  const gaps = mapping.flatMap((clause) => clause.gaps.map(({ key }) => key));
  const items = [...new Set([...Object.keys(WORDINGS), ...gaps])].flatMap((key) => {
    const figure = the.shown.get(key);
    if (!figure || figure.value === 0) return [];
    const clauses = mapping.flatMap((each) => (each.gaps.some((gap) => gap.key === key) ? each.clause : []));
    const under = clauses.length === 0 ? '' : ` (A gap under ${listed(clauses)}.)`;
    return { text: `${wordingOf(figure)}.${under}`, figure: key };
  });
  return [...items, ...incidents.flatMap((incident) => uncounted(the, incident)).map((text) => ({ text }))];
}

export function divergences({ nodes }: Timeline): AttentionItem[] {
  const { length } = nodes.filter(({ redecision }) => redecision === 'DIVERGED');
  if (length === 0) return [];
  return [
    { text: `Deciding again gives another result at ${counted(length, 'step')}. The timeline marks each.` },
  ];
}

function wordingOf({ key, label, value, text, firstEvents }: Figure): string {
  const more = value - firstEvents.length;
  const ids = [...firstEvents.map(String), ...(more > 0 ? [`${more} more`] : [])];
  const words = {
    many: (noun: string): string => counted(value, noun),
    often: times(value),
    incidents: `incident${value > 1 ? 's' : ''} ${listed(ids)}`,
  };
  return WORDINGS[key]?.(words) ?? `${label}: ${text}`;
}

/** What no figure of this report holds. */
function uncounted(the: Composer, incident: IncidentFacts): string[] {
  const { id, role, dueAt, notifiedAt, notifications, owedNotifications } = incident;
  const [provider] = sentTo('PROVIDER', notifications);
  return [
    the.report.data.method === 1 &&
      owedNotifications.length > 0 &&
      `Incident ${id} owed a further notification, which the release that issued this report did not count as a gap. Issue a new report.`,
    // No gap, since the provider may have been out of reach.
    dueAt &&
      role !== 'PROVIDER' &&
      provider &&
      notifiedAt &&
      provider.notifiedAt > notifiedAt &&
      `The provider was told of incident ${id} on ${minuteOf(provider.notifiedAt)}, after the authority. Article 26(5) has a deployer tell the provider first.`,
  ].filter((text) => typeof text === 'string');
}
