import { type Api, eventually, refusal } from '@test/api';
import { serve, type TestServer } from '@test/server';
import { describeAnyStore } from '@test/stores';

const DAY_MS = 86_400_000;
const FIELDS = `notificationStatus notifiedAt
  notifications { position name recipient notifiedAt reference withdrawn corrections { by change reason } }`;

describeAnyStore('notifications', (kind) => {
  let server: TestServer;
  let admin: Api;
  let id: string;
  let start: number;
  const day = (days: number) => new Date(start + days * DAY_MS).toISOString();
  const act = (field: string, rest: string, api = admin) =>
    api.ask(`mutation { ${field}(incident: "${id}", ${rest}) { ${FIELDS} } }`);
  const assess = (awareAt: string) =>
    act('assessIncident', `seriousness: WIDESPREAD, awareAt: "${awareAt}", reason: "r"`);
  const notify = async (rest: string) =>
    (await act('recordNotification', `input: { name: "Mara Quill", ${rest} }`)).notifications.at(-1).position;
  const correct = (notification: number, input: string, api = admin) =>
    act('correctNotification', `notification: ${notification}, input: { ${input} }, reason: "A slip"`, api);
  const withdraw = (notification: number) =>
    act('withdrawNotification', `notification: ${notification}, reason: "Never sent"`);

  async function issue(input: string) {
    const job = await admin.ask(`mutation { startReport(input: { ${input} }) { id } }`);
    return eventually(async () => (await admin.ask(`{ job(id: "${job.id}") { result } }`)).result.report);
  }
  const file = async (report: string, format: string) =>
    (await admin.get(`/exports/reports/${report}.${format}`)).text;
  const article73 = async (report: string) =>
    (await admin.ask(`{ report(id: "${report}") { mapping { clause status } } }`)).mapping.find(
      ({ clause }: any) => clause === 'Article 73',
    ).status;

  beforeAll(async () => (server = await serve(kind)));
  beforeEach(async () => {
    admin = await server.admin.newWorkspace();
    const payer = await admin.agentWith('payer', ['CALL', 'tool:pay']);
    const payment = await payer.propose({ tool: 'pay' });
    ({ id } = await admin.ask(
      `mutation { openIncident(input: { title: "t", scope: { proposals: ["${payment.id}"] } }) { id } }`,
    ));
    start = Date.now() + server.clock.offsetMs;
    server.clock.offsetMs += 10 * DAY_MS;
  });

  test('a wrong day is corrected, and reports count the right one and say who corrected it', async () => {
    await assess(day(0));
    const wrong = await notify(`recipient: AUTHORITY, notifiedAt: "${day(1)}", reference: "C-1"`);
    const earlier = await issue(`incident: "${id}"`);
    const officer = await admin.register('officer', ['AUDITOR']);
    expect(await correct(wrong, `notifiedAt: "${day(4)}", reference: ""`, officer)).toMatchObject({
      notificationStatus: 'LATE',
      notifiedAt: day(4),
      notifications: [
        { name: 'Mara Quill', reference: null, corrections: [{ by: 'officer', reason: 'A slip' }] },
      ],
    });
    expect(await admin.all('incidents(where: { notificationStatus: [LATE] },', 'id')).toEqual([{ id }]);

    const reports = [await issue(`incident: "${id}"`), await issue('')];
    for (const report of reports) expect(await article73(report)).toBe('GAP');
    for (const format of ['html', 'csv', 'json']) {
      for (const report of [earlier, ...reports])
        expect(await file(report, format)).toMatch(/officer[^]*Corrected the date from [^]*A slip/);
    }
    expect(await file(reports[1], 'html')).toContain('Late, after a correction');
    expect(await article73(earlier)).toBe('EVIDENCE');
    expect(await file(earlier, 'html')).toMatch(/Corrected since this report was issued[^]*Late, after/);
    expect(await file(reports[0], 'html')).not.toContain('Corrected since');

    const { timeline } = await admin.ask(
      `{ incident(id: "${id}") { timeline { nodes { kind summary redecision } } } }`,
    );
    expect(timeline.nodes).toContainEqual({
      kind: 'INCIDENT',
      summary: expect.stringMatching(/officer.*corrected|corrected.*officer/),
      redecision: 'MATCHED',
    });
    await admin.ask('mutation { erase(texts: ["Mara Quill", "A slip"], reason: "r") { events } }');
    expect(await file(reports[0], 'json')).not.toMatch(/Quill|A slip/);
    expect(await admin.ask('{ replay { diverged divergedInputs } }')).toEqual({
      diverged: 0,
      divergedInputs: 0,
    });
  });

  test('a vendor that was recorded as an authority, or a withdrawn notification, meets no deadline', async () => {
    await assess(day(0));
    const vendor = await notify(`recipient: AUTHORITY, notifiedAt: "${day(1)}"`);
    const late = await notify('recipient: AUTHORITY');
    expect((await correct(vendor, 'recipient: PROVIDER')).notificationStatus).toBe('LATE');

    await act('closeIncident', 'resolution: "r"');
    for (const attempt of [() => withdraw(late), () => correct(late, 'recipient: OTHER')])
      await expect(attempt()).rejects.toMatchObject(refusal('CONFLICT', 'Reopen it first'));
    await act('reopenIncident', 'reason: "r"');
    expect(await withdraw(late)).toMatchObject({
      notificationStatus: 'OVERDUE',
      notifiedAt: null,
      notifications: [
        {
          withdrawn: false,
          corrections: [{ change: 'Corrected the recipient from an authority to the provider' }],
        },
        { withdrawn: true, corrections: [{ change: 'Withdrawn', reason: 'Never sent' }] },
      ],
    });
    await expect(correct(late, 'name: "n"')).rejects.toMatchObject(refusal('NOT_FOUND', 'withdrawn'));
    await expect(act('closeIncident', 'resolution: "r"')).rejects.toMatchObject(
      refusal('CONFLICT', 'no authority'),
    );
  });

  test('an impossible date is refused, and no recipient is assumed', async () => {
    const refuses = (attempt: Promise<unknown>, words: string) =>
      expect(attempt).rejects.toMatchObject(refusal('BAD_INPUT', words));
    const at = (time: string) => `recipient: AUTHORITY, notifiedAt: "${time}"`;
    await refuses(notify(''), 'recipient');
    await refuses(notify(at(day(11))), 'future');
    await refuses(notify(at(day(-1))), 'before the incident began');
    await refuses(notify(at('2026-02-30T10:00:00Z')), 'time');
    await refuses(assess('2026-02-30T10:00:00Z'), 'time');
    await refuses(assess(day(-365)), 'before the incident began');

    const vendor = await notify(`recipient: PROVIDER, notifiedAt: "${day(1)}"`);
    await assess(day(2));
    await refuses(correct(vendor, 'recipient: AUTHORITY'), 'before the awareness');
    await refuses(correct(vendor, at(day(11))), 'future');
    await refuses(correct(vendor, ''), 'must change something');
    await correct(vendor, 'name: "The vendor"');

    await act('scopeIncident', `scope: { since: "${day(-366)}" }, reason: "It began long ago"`);
    expect((await assess(day(-365))).notificationStatus).toBe('OVERDUE');

    const payment = await (await admin.agentWith('later', ['CALL', 'tool:pay'])).propose({ tool: 'pay' });
    ({ id } = await admin.ask(
      `mutation { openIncident(input: { title: "t", scope: { proposals: ["${payment.id}"] } }) { id } }`,
    ));
    await refuses(assess(day(8)), 'before the incident began');
    expect((await assess(day(9.5))).notificationStatus).toBe('DUE');
  });
});
