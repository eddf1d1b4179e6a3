// What is wrong, worst first, each with the one thing to press.

import {h} from './dom.js';
import {ago, duration, percent, plural, sum, words} from './format.js';
import {link} from './route.js';
import {causes} from './dead-letters.js';

const FAULTY_SHARE = 0.2, FEWEST_FAULTS = 5, CAUSES_LISTED = 2;

function problems(state, caller, switchCircuit) {
  const go = (text, href) => caller.role !== 'observe' && h('a.button', {href}, text);
  const open = state.circuits.filter(circuit => circuit.state !== 'closed');
  const faulty = state.lately.calls.filter(calls => calls.faults >= FEWEST_FAULTS && calls.faults >= FAULTY_SHARE * calls.count && !open.some(circuit => circuit.model === calls.name));
  const approvals = state.open_cases.approval_required ?? 0;
  const cases = sum(state.open_cases) - approvals;
  const probe = circuit => circuit.cause === 'manual' ? 'It stays open until it is closed.'
    : Date.parse(circuit.probe_at) > Date.now() && circuit.state === 'open' ? `The next probe is in ${duration(Date.parse(circuit.probe_at) - Date.now())}.` : 'The next call probes it.';
  return [
    ...open.map(circuit => ['failed', `${circuit.model} takes no calls`, `Its circuit opened ${ago(circuit.since)} (${words(circuit.cause)}). ${probe(circuit)}`,
      switchCircuit && h('button', {onclick: () => switchCircuit(circuit.model, false)}, 'Close circuit')]),
    ...faulty.map(calls => ['degraded', `${percent(calls.faults, calls.count)} of calls to ${calls.name} fail`, `Mostly ${words(calls.fault)}.`,
      switchCircuit && h('button', {onclick: () => switchCircuit(calls.name, true)}, 'Open circuit')]),
    ...causes(state.dead_letters).slice(0, CAUSES_LISTED).map(cause => ['failed', `${plural(cause.count, 'dead letter')}: ${words(cause.reason)}`,
      `${cause.task ?? 'No task'}, the last ${ago(cause.last)}. ${cause.error ?? ''}`, caller.role === 'admin' && go('Replay…', link('dlq'))]),
    cases > 0 && ['triage', `${plural(cases, 'case')} in triage`,
      Object.entries(state.open_cases).filter(([reason]) => reason !== 'approval_required').map(([reason, total]) => `${words(reason)} (${total})`).join(', '), go('Review', link('triage'))],
    approvals > 0 && ['triage', `${plural(approvals, 'tool call')} to approve`, 'Each agent waits for its decision.', go('Decide', link('approvals'))],
  ].filter(Boolean);
}

export function attention(state, caller, switchCircuit) {
  const found = problems(state, caller, switchCircuit);
  const all = found.length ? found : [['success', 'Nothing needs you', 'Every circuit is closed, and no case or dead letter waits.']];
  return h('section.card.attention', {'aria-label': 'Needs attention'},
    all.map(([level, title, detail, action]) => h(`.problem.${level}`, h('i'), h('strong', title), h('span', {title: detail}, detail), action)));
}
