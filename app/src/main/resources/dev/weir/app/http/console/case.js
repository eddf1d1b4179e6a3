// One case: input, answer and errors side by side, and what each decision means for it.

import {h, pill} from './dom.js';
import {clock, pretty, shown, unmasked, words} from './format.js';
import {storyLink} from './route.js';
import {actions} from './story.js';

/** The one tool call in an answer that failed its checks, whose arguments a reviewer can mend. */
function loneCall(answer) {
  try {
    const calls = JSON.parse(answer.output);
    return answer.outcome === 'invalid_tool_call' && calls.length === 1 ? calls[0].function : undefined;
  } catch {
    return undefined;
  }
}

/** `field` is what an edit is sent as. A case with none cannot be edited. */
export function subject(open) {
  const call = open.proposed_call;
  const last = open.answers.at(-1);
  if (call) {
    const text = unmasked(JSON.stringify(call.arguments, null, 2));
    return call.expires_at
      ? {title: `Arguments for ${call.tool}`, text, field: 'arguments', labels: ['Approve', 'Send back', 'Reject'], note: `Exactly these arguments run. With no decision it is rejected on ${clock(call.expires_at)}.`}
      : {title: `Arguments for ${call.tool}`, text, labels: ['It took effect', 'Call again', 'Go on without'], note: `The call may have been made, and the tool did not say. Its idempotency key is ${call.idempotency_key}.`};
  }
  const labels = ['Approve', 'Retry', 'Reject'];
  const mendable = last && loneCall(last);
  return mendable ? {title: `Arguments for ${mendable.name}`, text: unmasked(pretty(mendable.arguments)), field: 'arguments', labels}
    : {title: last ? `Answer of ${last.model}` : 'Answer', text: pretty(last?.output ?? ''), field: 'output', labels};
}

const pane = (title, ...body) => h('section.pane', h('h3', title), body);

function errors(open, note) {
  const answers = open.answers.map((answer, index) => h('.verdict',
    h('.row', h('strong', `Answer ${index + 1}`), pill(answer.outcome === 'success' ? 'success' : 'failed', answer.outcome === 'success' ? 'passed' : answer.outcome)),
    answer.errors.map(error => h('p.error', error)),
    index < open.answers.length - 1 && h('details', h('summary', 'Show it'), h('pre', pretty(answer.output))))).reverse();
  const lastAttempt = !open.answers.length && !open.proposed_call?.expires_at && open.attempts.at(-1);
  return [note && h('p.note', note), answers, lastAttempt && lastAttempt.errors.map(error => h('p.error', error))];
}

export function caseView(open, editor, refusal, buttons) {
  const {title, note} = subject(open);
  return [
    h('.title', h('h2', h('a.id', {href: storyLink(open.execution_id)}, open.request_id), pill('triage', words(open.failure_reason))), h('.controls', buttons)),
    refusal,
    h('.panes', pane('Input', h('pre', open.input == null ? 'It is not kept with this case.' : shown(open.input))), pane(title, editor), pane(open.proposed_call ? 'Notes' : 'Errors', errors(open, note))),
    open.actions.length > 0 && pane('Done so far', actions(open.actions)),
  ];
}
