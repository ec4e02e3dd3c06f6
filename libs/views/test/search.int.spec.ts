import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { built } from '@test/built';
import { Dice } from '@test/seeds';
import { atEnd, describeEachStore, Storage, type StoreKind } from '@test/stores';

const {
  ViewsDatabase,
  searchEvents,
  searchProposals,
  lastUseOfGrant,
  matchingSessions,
  sessionByKey,
  stepsOfSession,
} = built('libs/views/src');
const workspace = 'w';

/** Simulated history, in which some values are common and some rare, and some decisions come late. */
function history(dice: Dice, length: number) {
  const events: any[] = [];
  const proposals: any[] = [];
  const waiting: any[] = [];
  const skewed = (name: string) => `${name}${Math.floor(-Math.log(1 - dice.next()) * 0.9)}`;
  const add = (type: string, actor: string, data: object, rest: object = {}) =>
    events.push({ position: events.length, time: '2026-01-01T00:00:00.000Z', type, actor, data, ...rest }) -
    1;
  const decide = (proposal: any, cause: number) => {
    const data = { status: dice.chance(0.9) ? 'APPROVED' : 'DENIED', allowedBy: [Number(skewed(''))] };
    const decided = add('ProposalDecided', '$kernel', { proposal: proposal.position, ...data }, { cause });
    Object.assign(proposal, { decided, status: data.status, grant: data.allowedBy[0] });
  };
  const sizes = [];
  while (events.length < length) {
    if (waiting.length > 0 && dice.chance(0.08)) {
      const [proposal] = waiting.splice(dice.below(waiting.length), 1);
      decide(proposal, add('ProposalWithdrawn', proposal.agent, { proposal: proposal.position }));
    } else {
      const [agent, key] = [skewed('agent'), skewed('key')];
      const sessionKey = `${agent} ${Math.floor(events.length / 900)}`;
      const content = { patch: [{ op: 'remove', path: `/items/${key}` }] };
      const position = add('ProposalSubmitted', agent, { agent, tree: 't', sessionKey }, { content });
      proposals.push({ position, agent, key, sessionKey, decided: Infinity });
      if (dice.chance(0.1)) waiting.push(proposals.at(-1));
      else decide(proposals.at(-1), position);
    }
    sizes.push(events.length);
  }
  const stored = events.map(({ content, ...leaf }) => ({
    position: leaf.position,
    leaf: JSON.stringify(leaf),
    content: content && JSON.stringify(content),
  }));
  return { events, proposals, stored, sizes };
}

async function all(pages: AsyncIterable<any[]>) {
  const items = [];
  for await (const page of pages) items.push(...page);
  return items;
}

async function openViews(kind: StoreKind) {
  const storage = await Storage.create(kind);
  const views = await ViewsDatabase.open(
    storage.url ? storage.database : { kind, file: join(storage.folder, 'views.db') },
  );
  atEnd(() => views.close());
  await storage.sql("INSERT INTO view_cursors VALUES ('w', 0, '')", 'views');
  return views;
}

describeEachStore('the views', (kind) => {
  test('find what a scan would, however the pages fall and whichever thread applies them', async () => {
    const dice = new Dice(1);
    const { events, proposals, stored, sizes } = history(dice, 14_000);
    const views = await openViews(kind);
    for (let at = 0; at < stored.length;) {
      while (at > 12_000 && !views.hasThread) await sleep(20);
      const page = stored.slice(at, at + dice.pick([1, 7, 333, 600]));
      expect(await views.apply(workspace, page)).toBe(true);
      at += page.length;
    }
    expect(await views.apply(workspace, stored.slice(0, 100))).toBe(false);

    const everything = { workspace, from: 0, to: stored.length, limit: 50 };
    const sessions: any[] = await all(matchingSessions(views, everything));
    expect(sessions).toHaveLength(new Set(proposals.map(({ sessionKey }) => sessionKey)).size);
    for (const session of sessions) {
      const own = proposals.filter(({ sessionKey }) => sessionKey === session.session_key);
      const denials = own.filter(({ status }) => status === 'DENIED').length;
      expect(session).toMatchObject({ position: own.at(-1).position, calls: own.length, denials });
      expect(await all(stepsOfSession(views, session, everything))).toEqual(
        own.map(({ position }) => position),
      );
    }

    const maybe = <T>(value: T) => (dice.chance(0.5) ? value : undefined);
    for (let round = 0; round < 150; round++) {
      const size = dice.pick(sizes);
      const from = maybe(dice.below(size)) ?? 0;
      const range = {
        workspace,
        from,
        to: size,
        newestFirst: dice.chance(0.5),
        limit: dice.pick([1, 20, 700]),
      };
      const scan = (rows: any[], holds: (row: any) => boolean) => {
        const found = rows.filter((row) => row.position >= from && row.position < size && holds(row));
        return (range.newestFirst ? found.reverse() : found)
          .slice(0, range.limit)
          .map(({ position }) => position);
      };

      const [agent, key, grant] = [
        maybe(`agent${dice.below(7)}`),
        maybe(`key${dice.below(7)}`),
        dice.below(9),
      ];
      const status = maybe(dice.pick(['APPROVED', 'DENIED', 'PENDING']));
      const place = key && { tree: 't', path: ['items', key] };
      const text = key && { lists: [[key, 'items']], history: { inParts: () => [] } };
      const rows = await searchProposals(views, {
        ...range,
        size,
        agent,
        status,
        ...dice.pick([{ place }, { text }]),
      });
      expect(rows.map(({ position }: any) => position)).toEqual(
        scan(proposals, (each) => {
          const then = each.decided < size ? each.status : 'PENDING';
          return (
            (agent ?? each.agent) === each.agent &&
            (key ?? each.key) === each.key &&
            (status ?? then) === then
          );
        }),
      );

      const types = maybe([dice.pick(['ProposalWithdrawn', 'ProposalSubmitted']), 'ProposalDecided']);
      expect(await searchEvents(views, { ...range, types, actor: agent })).toEqual(
        scan(events, ({ type, actor }) => (types?.includes(type) ?? true) && (agent ?? actor) === actor),
      );
      expect(await lastUseOfGrant(views, { workspace, size, grant })).toBe(
        proposals.findLast((each) => each.grant === grant && each.decided < size)?.decided,
      );
    }
  });
});

test('on SQLite, no search and no step scans the whole of a workspace', async () => {
  const views = await openViews('sqlite');
  const runner = views.source.createQueryRunner();
  const { query } = runner;
  const plans: string[] = [];
  runner.query = async (sql: string, values: unknown[], ...rest: unknown[]) => {
    if (/^(SELECT|DELETE)/.test(sql.trim())) {
      for (const { detail } of await query.call(runner, `EXPLAIN QUERY PLAN ${sql}`, values))
        if (/view_|SEARCH found/.test(detail))
          plans.push(sql.includes('term = ?') ? `by term: ${detail}` : detail);
    }
    return query.call(runner, sql, values, ...rest);
  };
  await views.apply(workspace, history(new Dice(1), 200).stored);
  const range = { workspace, from: 0, to: 200, size: 200, limit: 20 };
  const place = { tree: 't', path: ['items', 'key1'] };
  await searchProposals(views, { ...range, agent: 'agent1', status: 'DENIED', place });
  await searchEvents(views, { ...range, newestFirst: true, types: ['ProposalWithdrawn'], actor: 'agent0' });

  await all(stepsOfSession(views, await sessionByKey(views, workspace, 'agent0 0'), range));
  for (const index of ['session_key', 'opened'])
    expect(plans).toContainEqual(expect.stringContaining(`${index}=?`));

  const byTerm = plans.filter((plan) => plan.startsWith('by term'));
  expect(byTerm.length).toBeGreaterThan(5);
  expect(byTerm.filter((plan) => !plan.includes('term=?'))).toEqual([]);
  expect(plans.filter((plan) => !/SEARCH .*\(workspace=\? AND/.test(plan))).toEqual([]);
});
