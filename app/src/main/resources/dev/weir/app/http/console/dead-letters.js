import {get, post} from './api.js';
import {ask, empty, fill, h, heading, pill, table, toast} from './dom.js';
import {ago, count, plural, words} from './format.js';
import {link} from './route.js';

/** The groups by reason and task, which is what a replay can select. Largest first. */
export function causes(groups) {
  return [...Map.groupBy(groups, group => JSON.stringify([group.failure_reason, group.task_type])).values()].map(alike => ({
    reason: alike[0].failure_reason,
    task: alike[0].task_type,
    error: alike[0].error,
    models: alike.map(group => group.model).filter(Boolean),
    count: alike.reduce((total, group) => total + group.count, 0),
    last: alike.map(group => group.last_at).reduce((one, other) => Date.parse(one) > Date.parse(other) ? one : other),
    // Entries that fail after this look lie past these offsets, and so are not replayed unseen.
    ends: [...Map.groupBy(alike.flatMap(group => group.offsets), span => span.partition)].map(([partition, spans]) => `${partition}:${Math.max(...spans.map(span => span.to))}`),
  })).sort((one, other) => other.count - one.count);
}

async function replay(cause, button) {
  const text = `Each is worked again as a new execution, and its calls are paid for. Mend the cause first: ${words(cause.reason)}.`;
  if (await ask({title: `Replay ${plural(cause.count, 'dead letter')}?`, text, action: 'Replay'}) === null) return;
  button.disabled = true;
  let sent = 0, skipped = [];
  try {
    for (let range = {to: cause.ends}; range;) {
      fill(button, `Replaying ${count(sent)}…`);
      const done = await post('dlq/replay', {reason: cause.reason, task: cause.task ?? '', ...range});
      sent += done.sent;
      skipped = skipped.concat(done.skipped);
      range = done.rest;
    }
    toast(`Replayed ${plural(sent, 'dead letter')}.`);
    if (skipped.length) toast(`Skipped ${count(skipped.length)}: ${skipped[0].why}.`, 'bad');
  } catch (error) {
    toast(error.message, 'bad');
  }
  // The flow marks each entry a moment after Kafka has its replay.
  await new Promise(resolve => setTimeout(resolve, 800));
}

export async function deadLetters(view) {
  const body = h('section.card.flush');
  fill(view, heading('Dead letters'), body);
  const columns = [
    ['Cause', cause => pill('failed', cause.reason)],
    ['Entries', cause => h('a', {href: link('requests', {status: 'failed', reason: cause.reason, task: cause.task})}, count(cause.count)), 'figure'],
    ['Task', cause => cause.task],
    ['Model', cause => cause.models.join(', ')],
    ['One of the errors', cause => h('code', cause.error), 'wide'],
    ['Last', cause => ago(cause.last), 'figure'],
    ['', cause => h('button', {onclick: event => replay(cause, event.target).then(load).catch(error => toast(error.message, 'bad'))}, 'Replay'), 'figure'],
  ];
  async function load() {
    const found = causes((await get('dlq')).data);
    fill(body, found.length ? table(columns, found) : empty('No dead letters', 'A request that fails for good waits here until it is replayed.'));
  }
  await load();
}
