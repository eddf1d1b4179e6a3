// The live picture: what comes in, where it is sent, and how it ends.

import {h, pill} from './dom.js';
import {percent, rate, usd, words} from './format.js';
import {link} from './route.js';

const flow = moving => h(`.flow.${moving ? 'moving' : ''}`);
const column = (title, ...nodes) => h('.stage', h('h3', title), h('.nodes', nodes));

export function pipeline(state, switchCircuit) {
  const {lately} = state;
  const per = total => rate((total ?? 0) * 1000 / state.lately_ms);
  const kinds = lately.attempts_by_kind;
  const row = (name, total) => h('.row', h('span', name), h('b', per(total)));

  const callee = circuit => {
    const calls = lately.calls.find(each => each.name === circuit.model);
    const closed = circuit.state === 'closed';
    const notes = [
      calls?.faults > 0 && `${percent(calls.faults, calls.count)} ${words(calls.fault)}`,
      calls?.rejected > 0 && `${percent(calls.rejected, calls.count)} fail checks`,
      calls?.cost_usd > 0 && `${usd(calls.cost_usd * 3_600_000 / state.lately_ms)}/h`].filter(Boolean);
    return h(`.node.callee.${closed ? '' : 'down'}`,
      h('.row', h('strong', circuit.model), h('span.tag', state.tools.includes(circuit.model) ? 'tool' : 'model'), h('b', per(calls?.count))),
      h('.row', pill(circuit.state, closed ? 'taking calls' : `circuit ${circuit.state}`), h('small', notes.join(' · ')),
        switchCircuit && h('button.quiet', {onclick: () => switchCircuit(circuit.model, closed)}, closed ? 'Open circuit' : 'Close circuit')));
  };
  const ending = (status, name, href) => h(`a.node.ending.${status}`, {href}, h('.row', h('i'), h('span', name), h('b', per(lately.verdicts[status]))));

  return h('section.card', h('.title', h('h2', 'Pipeline'), h('small', 'Rates over the last minute or two')), h('.pipeline',
    column('In', h('.node.big', h('b', per(lately.accepted)), h('small', 'requests'))),
    flow(lately.accepted > 0),
    column('Flow', h('.node', row('Cache hits', lately.cache_hits), row('Retries', kinds.retry), row('Corrections', (kinds.correction ?? 0) + (kinds.repair ?? 0)), row('Fallbacks', kinds.fallback))),
    flow(lately.calls.length > 0),
    column('Models and tools', state.circuits.map(callee)),
    flow(Object.keys(lately.verdicts).length > 0),
    column('Out',
      ending('success', 'Success', link('requests', {status: 'success'})),
      ending('degraded', 'Degraded', link('requests', {status: 'degraded'})),
      ending('triage', 'Triage', link('triage')),
      ending('failed', 'Failed', link('requests', {status: 'failed'})))));
}
