// The agents are scripted, and the shops are simulated. Each agent is a function from what it can see of the tree to
// its next patch, if it has one. A real agent would ask its model here, and give it `await tree.rules()` too.
const WORKERS = ['worker-1', 'worker-2', 'worker-3'];
const SHOPS = 'alder ash bay beech birch cedar elm fir hazel larch maple oak'.split(' ');
/** The checker has time for only one task of each worker. */
const SAMPLE = ['larch', 'maple', 'oak'];
/** Here worker-3 leaves out a sale. No rule can tell, since its total is still a number. */
const BOTCHED = ['cedar', 'hazel', 'oak'];

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const at = (shop, field) => `/tasks/${shop}/${field}`;

function planner({ tasks, checks = {} }) {
  if (Object.keys(tasks).length === 0) {
    const patch = SHOPS.map((shop, n) => ({
      op: 'add',
      path: `/tasks/${shop}`,
      value: { assignee: WORKERS[n % 3], status: 'open', sales: [100 + 10 * n, 45, 20 + n] },
    }));
    return { why: `Hands out ${SHOPS.length} tasks`, patch };
  }
  const failed = Object.values(checks).flatMap(({ worker, passed }) => (passed ? [] : worker));
  const trusted = WORKERS.filter((worker) => !failed.includes(worker));
  for (const [shop, { assignee, status, sales }] of Object.entries(tasks)) {
    if (!failed.includes(assignee) || (status === 'done' && checks[shop]?.passed !== false)) continue;
    const value = { assignee: trusted[SHOPS.indexOf(shop) % trusted.length], status: 'open', sales };
    return {
      why: `Gives ${shop} to ${value.assignee}, since ${assignee} failed a check`,
      patch: [{ op: 'replace', path: `/tasks/${shop}`, value }],
    };
  }
}

/** Its grant shows it only its own tasks. */
function worker({ tasks }, id) {
  const find = (status) => Object.keys(tasks).find((shop) => tasks[shop].status === status);
  const shop = find('working') ?? find('open');
  if (!shop) return undefined;
  const { status, sales } = tasks[shop];
  if (status === 'open')
    return {
      why: `Starts on ${shop}`,
      patch: [{ op: 'replace', path: at(shop, 'status'), value: 'working' }],
    };
  const total = sum(id === 'worker-3' && BOTCHED.includes(shop) ? sales.slice(1) : sales);
  return {
    why: `Adds up ${shop}: ${total}`,
    patch: [
      { op: 'add', path: at(shop, 'total'), value: total },
      { op: 'replace', path: at(shop, 'status'), value: 'done' },
    ],
  };
}

function checker({ tasks, checks = {} }) {
  const shop = SAMPLE.find((each) => tasks[each]?.status === 'done' && !checks[each]);
  if (!shop) return undefined;
  const { assignee, sales, total } = tasks[shop];
  const passed = total === sum(sales);
  return {
    why: `Checks ${shop}: ${passed ? 'right' : `WRONG, ${assignee} wrote ${total} for ${sum(sales)}`}`,
    patch: [{ op: 'add', path: `/checks/${shop}`, value: { worker: assignee, passed } }],
  };
}

export const AGENTS = { planner, checker, ...Object.fromEntries(WORKERS.map((id) => [id, worker])) };

export function isFinished(tree) {
  const areDone = Object.values(tree.tasks).every(({ status }) => status === 'done');
  return areDone && !planner(tree) && !checker(tree);
}
