import {get, post} from './api.js';
import {attention} from './attention.js';
import {chart} from './charts.js';
import {ask, empty, fill, h, heading, select, toast} from './dom.js';
import {count, duration, percent, short, sum, usd} from './format.js';
import {pipeline} from './pipeline.js';
import {poll, refine} from './route.js';

const RANGES = [['15m', 'Last 15 minutes'], ['1h', 'Last hour'], ['24h', 'Last 24 hours'], ['7d', 'Last 7 days'], ['30d', 'Last 30 days']];
const STATUSES = ['success', 'degraded', 'triage', 'failed'];

export const rangeSelect = since => select('Time range', RANGES, since, value => refine({since: value}));
export const taskSelect = (tasks, task) => tasks.length > 1 && select('Task', [['', 'All tasks'], ...tasks.map(name => [name, name])], task, value => refine({task: value}));
export const tile = (title, figure, note) => h('.card.tile', h('h2', title), h('b', figure), h('small', note));

async function switchCircuit(name, open) {
  const text = open ? 'It gets no calls until you close it. Requests fall back or wait.' : 'It gets calls again at once, without a probe.';
  if (await ask({title: `${open ? 'Open' : 'Close'} the circuit of ${name}?`, text, action: open ? 'Stop calls' : 'Resume calls'}) !== null) {
    await post(`circuits/${encodeURIComponent(name)}/${open ? 'open' : 'close'}`)
      .then(circuit => toast(circuit.state ? `The circuit of ${name} is ${circuit.state}.` : 'The command is stored.'), error => toast(error.message, 'bad'));
  }
}

function tiles({total}) {
  const judged = sum(total.verdicts);
  const successes = total.verdicts.success ?? 0;
  return h('.tiles',
    tile('Requests', count(total.accepted), `${short(sum(total.attempts_by_kind))} attempts`),
    tile('Success', percent(successes, judged), `${count(total.verdicts.triage ?? 0)} to triage, ${count(total.verdicts.failed ?? 0)} failed`),
    tile('Latency, p95', duration(total.p95_ms), `median ${duration(total.p50_ms)}`),
    tile('Cost', usd(total.cost_usd), `${usd(successes ? total.cost_usd / successes : null)} per success, ${short(total.tokens)} tokens`));
}

function charts({at, periods, period_ms: periodMs}) {
  // The last period is not over, and its first seconds say little.
  const minutes = period => Math.max(10_000, Math.min(periodMs, Date.parse(at) - Date.parse(period.at))) / 60_000;
  const draw = (title, format, bars, ...series) => chart({title, periods, periodMs, format, bars, series: series.map(([name, colour, value]) => ({name, colour, value}))});
  return h('.grid',
    draw('Throughput per minute', short, false, ['requests', 'accent', period => period.accepted / minutes(period)], ['attempts', 'second', period => sum(period.attempts_by_kind) / minutes(period)]),
    draw('Outcomes', short, true, ...STATUSES.map(status => [status, status, period => period.verdicts[status] ?? 0])),
    draw('Latency', duration, false, ['p50', 'accent', period => period.p50_ms], ['p95', 'second', period => period.p95_ms]),
    draw('Cost', usd, true, ['spent', 'accent', period => period.cost_usd]));
}

export function overview(view, {caller, tasks, values: {since = '15m', task}, signal, recount}) {
  const body = h('.stack');
  const live = h('span.live');
  const maySwitch = caller.role === 'admin' && switchCircuit;
  fill(view, heading('Overview', live, taskSelect(tasks, task), rangeSelect(since)), body);
  return poll(signal, 2000, async () => {
    try {
      const state = await get('overview', {since, task});
      recount(state);
      fill(live, 'Live').classList.remove('stale');
      // A button must not be replaced under a finger or the keyboard.
      if (!body.querySelector(':active, :focus-visible')) {
        fill(body, attention(state, caller, maySwitch), tiles(state), pipeline(state, maySwitch), charts(state));
      }
    } catch (error) {
      fill(live, `Not live: ${error.message}`).classList.add('stale');
      if (!body.hasChildNodes()) fill(body, empty('There is nothing to show yet', error.message));
    }
  });
}
