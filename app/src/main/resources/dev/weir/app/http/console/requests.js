import {get} from './api.js';
import {empty, fill, h, heading, pill, select, table, toast} from './dom.js';
import {ago, clock, duration, usd, words} from './format.js';
import {taskSelect} from './overview.js';
import {refine, storyLink} from './route.js';

const PAGE = 50, SEARCH_MS = 600;
const STATUSES = [['', 'Any status'], ...['pending', 'success', 'degraded', 'triage', 'failed'].map(status => [status, status[0].toUpperCase() + status.slice(1)])];

const COLUMNS = [
  ['Request', hit => h('a.id', {href: storyLink(hit.execution_id)}, hit.request_id), 'clip'],
  ['Status', hit => [pill(hit.status), ' ', hit.failure_reason && h('small', words(hit.failure_reason))]],
  ['Task', hit => hit.task_type],
  ['Tenant', hit => hit.tenant_id, 'clip'],
  ['Model', hit => [hit.model, ' ', hit.fallback_depth > 0 && h('span.tag', 'fallback')]],
  ['Time', hit => duration(hit.latency_ms), 'figure'],
  ['Cost', hit => usd(hit.cost_usd), 'figure'],
  ['Accepted', hit => h('span', {title: clock(hit.accepted_at)}, ago(hit.accepted_at)), 'figure'],
];

export async function requests(view, {tasks, values, signal}) {
  const box = h('input', {type: 'search', 'aria-label': 'Search', placeholder: 'Request, execution, session or user id', value: values.id});
  const list = h('section.card.flush');
  const search = event => {
    event.preventDefault();
    refine({id: box.value.trim()});
  };
  fill(view, heading('Requests', h('form', {onsubmit: search}, box), select('Status', STATUSES, values.status, status => refine({status})), taskSelect(tasks, values.task),
    values.reason && h('button', {onclick: () => refine({reason: ''})}, `${words(values.reason)} ✕`)), list);

  const hits = [];
  async function load(before) {
    // One call looks through a bounded stretch, and may find nothing in it.
    for (const wanted = hits.length + PAGE, until = Date.now() + SEARCH_MS; ;) {
      const page = await get('executions', {...values, before, limit: PAGE});
      hits.push(...page.data);
      before = page.next;
      if (!before || hits.length >= wanted || Date.now() > until || signal.aborted) break;
    }
    const more = event => {
      event.target.disabled = true;
      load(before).catch(error => toast(error.message, 'bad'));
    };
    fill(list,
      hits.length ? table(COLUMNS, hits, hit => ({class: 'linked', onclick: () => location.hash = storyLink(hit.execution_id)}))
        : before ? empty('None among the newest', 'There are older requests to look through.')
        : empty('No requests', Object.keys(values).length ? 'None matches. An id must be given whole.' : 'Produce one to the requests topic, or post it to /v1/requests.'),
      before && h('.more', h('button', {onclick: more}, 'Older')));
  }
  await load();
}
