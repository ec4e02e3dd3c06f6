import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Api, eventually } from '@test/api';
import { describeEachStore, scratchFolder } from '@test/stores';
import { proposal, review } from '@test/tiers';
import { MINUTE_MS, NO_DIVERGENCE, openCopy, verify } from './copies';
import { withoutAdditions } from './facts';
import { Release, typesIn, type Exchange, type Recording } from './releases';

const TEN_YEARS_MS = 3653 * 24 * 60 * MINUTE_MS;

async function expectSameFacts(url: string, exchanges: Exchange[]) {
  for (const { key, query, variables, idempotencyKey, answer } of exchanges) {
    const now = await new Api(url, key).ask(query, variables, idempotencyKey);
    expect({ query, answer: withoutAdditions(now, answer) }).toEqual({ query, answer });
  }
}

describe.each(Release.all())('what $version stored', (release) => {
  const types = typesIn(release.text('evidence.jsonl'));

  describeEachStore('its ledger', (kind) => {
    const { verifierKey, size, pending, reads, retries, downloads } = release.json<Recording>(
      kind,
      'recording.json',
    );

    describe('a minute later', () => {
      let server: Awaited<ReturnType<typeof openCopy>>;
      beforeAll(async () => (server = await openCopy(release, kind, MINUTE_MS)));
      afterAll(() => server.stop());

      test('opens healthy, and every recorded fact still holds', async () => {
        expect(server.workspaces.filter(({ readOnlyReason }) => readOnlyReason)).toEqual([]);
        await expectSameFacts(server.url, reads);
        for (const path of downloads)
          expect([path, (await server.admin.get(path)).status]).toEqual([path, 200]);
        expect(JSON.parse((await server.admin.get('/healthz')).text)).toMatchObject({ status: 'ok' });
      });

      test('has its activity, and versions that are folded from it', async () => {
        const halts = await server.admin.all('activity(where: { kinds: [HALT] },', 'position');
        const acts = await server.admin.all('activity(', 'sentence changes { what }');
        expect(acts.at(-1).sentence).toMatch(/created the workspace/);
        const { version } = await server.admin.ask('{ workspace { version } }');
        expect(version).toBeGreaterThanOrEqual(halts[0].position);
      });

      test('counts its reports again with no difference, and lists the events behind their figures', async () => {
        const { nodes } = await server.admin.ask(
          '{ reports(first: 1) { nodes { id summary events { sentence } figures { key eventCount } } } }',
        );
        const [{ id, summary, events, figures }] = nodes;
        expect(summary).toContainEqual(expect.stringMatching(/^Docket decided \d+ proposals/));
        expect(events).toContainEqual({ sentence: expect.stringMatching(/^Docket approved/) });
        const job = await server.admin.ask(`mutation { startReport(input: { again: "${id}" }) { id } }`);
        await eventually(async () => {
          const { result } = await server.admin.ask(`{ job(id: "${job.id}") { result } }`);
          expect(result).toMatchObject({ differences: [], revised: [] });
        });
        const { key, eventCount } = figures.find((each: any) => each.key === 'decisions/approved');
        expect(eventCount).toBeGreaterThan(3);
        const behind = await server.admin.all(`figureEvents(report: "${id}", figure: "${key}",`, 'position');
        expect(behind).toHaveLength(eventCount);
      });

      test('recognises its requests when they are sent again', async () => {
        const before = await server.admin.size();
        await expectSameFacts(server.url, retries);
        expect(await server.admin.size()).toBe(before);
      });

      test('answers the same from rebuilt views', async () => {
        expect(
          (await server.admin.ask('mutation { rebuildViews { events } }')).events,
        ).toBeGreaterThanOrEqual(size);
        await expectSameFacts(server.url, reads);
      });

      test('goes on where it stopped, and then verifies and replays', async () => {
        const { admin } = server;
        expect(await review(admin, pending)).toEqual({ status: 'APPROVED', code: null });
        expect(await admin.ask('{ replay { diverged divergedInputs } }')).toEqual(NO_DIVERGENCE);

        const [file, { text }] = [join(scratchFolder(), 'evidence.jsonl'), await admin.get('/evidence')];
        writeFileSync(file, text);
        expect(typesIn(text)).toEqual(expect.arrayContaining(types));
        const kept = release.path(kind, 'data/checkpoints/default.checkpoint');
        expect(await verify(file, verifierKey, '--replay', '--since', kept)).toMatchObject({
          status: 0,
          replay: NO_DIVERGENCE,
        });
      });
    });

    test('ten years later, fires its deadline, applies its retention and still replays', async () => {
      const { admin, stop, clock } = await openCopy(release, kind, TEN_YEARS_MS);
      await eventually(async () =>
        expect(await proposal(admin, pending)).toMatchObject({ code: 'DEADLINE' }),
      );
      // Retention trusts a date once it is a day old.
      clock.offsetMs += 2 * 24 * 60 * MINUTE_MS;
      await eventually(async () => {
        const sweeps = await admin.all('events(where: { types: ["ContentErased"] },', 'position');
        expect(sweeps.at(-1).position).toBeGreaterThanOrEqual(size);
      });
      expect(await proposal(admin, pending)).toEqual({ status: 'DENIED', code: 'DEADLINE' });
      expect(await admin.ask('{ replay { diverged divergedInputs } }')).toEqual(NO_DIVERGENCE);
      await stop();
    });
  });

  describe('its evidence', () => {
    const { verifierKey, size } = release.json<Recording>('sqlite', 'recording.json');

    test('verifies and replays', async () => {
      const result = await verify(release.path('evidence.jsonl'), verifierKey, '--replay');
      expect(result).toMatchObject({ status: 0, events: size, replay: NO_DIVERGENCE });
      for (const count of [result.erased, result.judgments.signed, result.replay.matched])
        expect(count).toBeGreaterThan(0);
    });

    test('verifies as an excerpt that holds each type of event', async () => {
      expect(typesIn(release.text('excerpt.jsonl'))).toEqual(types);
      expect(await verify(release.path('excerpt.jsonl'), verifierKey, '--excerpt')).toMatchObject({
        status: 0,
        ok: true,
      });
    });
  });
});
