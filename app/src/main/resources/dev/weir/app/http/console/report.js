import {get} from './api.js';
import {shares} from './charts.js';
import {card, empty, fill, h, heading, table} from './dom.js';
import {count, duration, percent, plural, usd} from './format.js';
import {rangeSelect, taskSelect, tile} from './overview.js';

const orNone = (rows, draw) => rows.length ? draw(rows) : h('p.note', 'None.');

function sections(all) {
  const passed = Object.entries(all.passed_at).map(([attempt, total]) => [`Attempt ${attempt}`, total]);
  const failures = Object.entries(all.failures_by_bucket);
  const limited = all.rate_limit_retries;
  const rateOf = end => [end === 'dlq' ? 'DLQ' : end[0].toUpperCase() + end.slice(1), fate => percent(fate[end], fate.executions), 'figure'];
  return [
    h('.tiles',
      tile('Cost per success', usd(all.cost_per_success_usd), `${usd(all.cost_usd)} in all${all.unpriced ? `, and ${plural(all.unpriced, 'result')} with no price` : ''}`),
      tile('Retries cost', usd(all.retries.cost_usd), `and rescued ${plural(all.retries.rescued, 'request')}`),
      tile('The cache saved', usd(all.cache.saved_usd), `in ${plural(all.cache.hits, 'hit')}`),
      tile('Retries limited again', percent(limited.limited_again, limited.made), `of ${count(limited.made)} after a rate limit`)),
    h('.grid',
      card('Passed at', orNone(passed, rows => shares(rows, all.tried, total => percent(total, all.tried), 'success'))),
      card('Failed attempts by bucket', orNone(failures, rows => shares(rows, rows[0][1], count, 'failed'))),
      card('By model and tool', orNone(all.fates, rows => table([['Started at or used', fate => [fate.name, ' ', h('span.tag', fate.kind)]], ['Requests', fate => count(fate.executions), 'figure'], ...['fallback', 'triage', 'dlq'].map(rateOf)], rows))),
      card('Time by step', orNone(all.steps, rows => table([['Step', step => [h('span.tag', step.step), ' ', step.name]], ['Count', step => count(step.count), 'figure'], ['p50', step => duration(step.p50_ms), 'figure'], ['p95', step => duration(step.p95_ms), 'figure']], rows)))),
    card('Commonest validation errors', orNone(Object.entries(all.errors), rows => table([['Count', ([, total]) => count(total), 'figure'], ['Error', ([error]) => h('code', error), 'wide']], rows))),
  ];
}

export async function report(view, {tasks, values: {since = '24h', task}}) {
  const reports = (await get('report', {since, task})).data;
  const poor = reports.filter(each => each.first_attempt_is_poor);
  fill(view, heading('Report', taskSelect(tasks, task), rangeSelect(since)), h('.stack',
    poor.length > 0 && h('section.card.attention', poor.map(each => h('.problem.degraded', h('i'),
      h('strong', `The first attempt of ${each.task} passes ${percent(each.first_attempt_rate, 1)} of the time`), h('span', 'Under 90%, a better prompt or model usually costs less than the retries.')))),
    reports.length ? sections(reports.at(-1)) : h('section.card', empty('Nothing in this time', 'Choose a longer one, or send some requests.'))));
}
