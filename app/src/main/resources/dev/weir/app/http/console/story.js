// One execution: its facts, its attempts on a timeline, and what came of it.

import {getExact} from './api.js';
import {card, fill, h, heading, pill, table} from './dom.js';
import {clock, count, duration, pretty, shown, usd, words} from './format.js';
import {link, poll, storyLink} from './route.js';

const NOTES = {
  retry_scheduled: step => `Backs off after ${words(step.detail)}`,
  waiting: step => `Waits for ${step.model} (${words(step.detail)})`,
  fell_back: step => `Falls back to ${step.model}`,
  cache_asked: () => 'Asks the cache',
  memory_used: step => `Uses memory: ${step.detail}`,
  case_opened: step => `Goes to a person: ${words(step.detail)}`,
  duplicate: step => step.detail === 'repeat' ? 'Is submitted again, at no cost' : 'Its id is used for another request',
  command_refused: step => `A command is refused: ${step.detail}`,
};

function timeline(execution) {
  const start = Date.parse(execution.accepted_at);
  const end = execution.status === 'pending' ? Date.now() : Date.parse(execution.updated_at);
  const share = time => Math.min(100, Math.max(0, 100 * (time - start) / Math.max(1, end - start)));
  const bar = (from, to, colour) => h('.track', h(`.${colour}`, {style: {left: `${share(from)}%`, width: `${share(to) - share(from)}%`}}));
  const row = (from, label, track, figure, ...more) => h('li', h('time', `+${duration(Math.max(0, from - start))}`), h('.what', label), track, h('span.figure', figure), more);

  return h('ol.timeline', execution.steps.map(step => {
    const at = Date.parse(step.at);
    const {attempt, call} = step;
    if (!attempt) {
      const until = step.until ? Date.parse(step.until) : at;
      return row(at, h('span.note', NOTES[step.type]?.(step) ?? step.detail), bar(at, until, 'wait'), step.until && duration(until - at));
    }
    const colour = attempt.outcome === 'success' ? 'success' : 'failed';
    return row(at - attempt.latency_ms, [h('span.tag', attempt.kind), h('strong', attempt.model), pill(colour, attempt.outcome), attempt.http_status > 299 && h('small', `HTTP ${attempt.http_status}`)],
      bar(at - attempt.latency_ms, at, colour), duration(attempt.latency_ms),
      attempt.errors.map(error => h('p.error', error)),
      call.output && h('details', h('summary', call.step === 'tool' ? 'Result' : `Answer · ${count(call.tokens_in)} in, ${count(call.tokens_out)} out · ${usd(call.cost_usd)}`), h('pre', pretty(call.output))));
  }), execution.calling && row(Date.parse(execution.updated_at), h('span.note', `Calling ${execution.calling}…`), bar(Date.parse(execution.updated_at), end, 'accent')));
}

export const actions = list => table([
  ['Tool', action => action.tool],
  ['Status', action => pill({ok: 'success', error: 'failed', unknown: 'degraded'}[action.status], action.status)],
  ['Arguments', action => h('code', JSON.stringify(action.arguments))],
  ['Approved by', action => action.approved_by]], list);

function facts(execution) {
  const result = execution.result ?? {};
  return h('dl.facts', Object.entries({
    Task: execution.task_type, Tenant: execution.tenant_id, User: result.user_id, Session: result.session_id,
    Accepted: clock(execution.accepted_at), Trigger: execution.trigger,
    Model: result.model && `${result.model}${result.fallback_used ? ' (fallback)' : ''}${result.cached ? ' (cached)' : ''}`,
    Time: execution.result && duration(result.latency_ms), Cost: execution.result && usd(result.cost_usd),
    Tokens: execution.result && `${count(result.tokens_in)} in, ${count(result.tokens_out)} out`,
    'Prompt version': result.prompt_version, Flags: result.flags?.join(', '), 'Decided by': result.decided_by,
    Feedback: execution.feedback && `${execution.feedback.score > 0 ? 'Good' : 'Bad'}. ${execution.feedback.comment ?? ''}`,
    'Replay of': execution.replay_of && h('a.id', {href: storyLink(execution.replay_of)}, execution.replay_of),
    Execution: h('span.id', execution.execution_id),
  }).filter(([, value]) => value).map(([name, value]) => h('div', h('dt', name), h('dd', value))));
}

function draw(view, execution, caller) {
  const {result} = execution;
  const output = result?.tool_calls ?? result?.parsed_output ?? result?.raw_output;
  const next = execution.status === 'triage' ? h('a.button.primary', {href: link(result.failure_reason === 'approval_required' ? 'approvals' : 'triage', {case: result.case_id})}, 'Open its case')
    : execution.status === 'failed' && caller.role === 'admin' && h('a.button', {href: link('dlq')}, 'Dead letters');
  fill(view, heading([h('span.id', execution.request_id), pill(execution.status)], next), h('.stack',
    result?.failure_reason && h('section.card.attention', h(`.problem.${execution.status}`, h('i'), h('strong', words(result.failure_reason)), h('span', result.message))),
    h('section.card', facts(execution)),
    card('Timeline', execution.steps.length || execution.calling ? timeline(execution) : h('p.note', 'No call has been made.')),
    result?.actions.length > 0 && card('Actions', actions(result.actions)),
    output != null && card('Output', h('pre', shown(output)))));
}

export function story(view, {caller, id, signal}) {
  let drawn, ended;
  return poll(signal, 1500, async () => {
    if (ended) return;
    const told = await getExact(`executions/${id}`);
    ended = !['pending', 'triage'].includes(told.status);
    if (drawn !== JSON.stringify(told)) draw(view, told, caller);
    drawn = JSON.stringify(told);
  });
}
