// The open cases, oldest first, to be worked from the keyboard.

import {getExact, post} from './api.js';
import {caseView, subject} from './case.js';
import {ask, empty, fill, h, heading, toast} from './dom.js';
import {words} from './format.js';
import {taskSelect} from './overview.js';
import {poll} from './route.js';

const PAGE = 50;
const KEYS = [['j', 'next'], ['k', 'previous'], ['e', 'edit'], ['Esc', 'stop editing'], ['Ctrl ⏎', 'approve the edit']];

class Inbox {
  #cases = [];
  #decided = new Set();
  #edits = new Map();
  #selected;
  #busy = false;
  #editor;
  #filter;
  #nothing;
  #list = h('ul.cases');
  #detail = h('section.card.case');
  #refusal = h('div', {role: 'alert'});
  element = h('div');

  constructor(filter, nothing) {
    this.#filter = filter;
    this.#nothing = nothing;
  }

  /** The open case stays as it is, so that nothing changes under a reviewer's hands. */
  async refresh(wanted) {
    const page = (await getExact('triage', {...this.#filter, limit: PAGE})).data.filter(open => !this.#decided.has(open.case_id));
    const kept = this.#selected ?? (wanted && await getExact(`triage/${encodeURIComponent(wanted)}`).catch(error => toast(error.message, 'bad')));
    this.#cases = page.map(open => open.case_id === kept?.case_id ? kept : open);
    if (kept && !this.#cases.includes(kept)) this.#cases.unshift(kept);
    if (this.#selected) this.#drawList();
    else this.#select(kept || this.#cases[0]);
  }

  press(event) {
    const editing = event.target === this.#editor;
    if (!this.#selected || document.querySelector('dialog') || event.target.matches('input, select')) return;
    const plain = !event.ctrlKey && !event.metaKey && !event.altKey;
    const action = event.key === 'Enter' && (event.ctrlKey || event.metaKey) ? !event.repeat && (() => this.#approve())
      : editing ? event.key === 'Escape' && (() => this.#editor.blur())
      : plain && {j: () => this.#move(1), k: () => this.#move(-1), e: () => this.#editor.focus(),
        // A key that is held must not decide the cases that follow.
        ...!event.repeat && {a: () => this.#approve(), t: () => this.#retry(), r: () => this.#reject()}}[event.key];
    if (action) {
      event.preventDefault();
      action();
    }
  }

  #move(by) {
    this.#select(this.#cases[this.#cases.indexOf(this.#selected) + by] ?? this.#selected);
    this.#list.querySelector('[aria-current=true]').scrollIntoView({block: 'nearest'});
  }

  #select(open) {
    this.#selected = open;
    if (!open) return fill(this.element, h('section.card', this.#nothing()));
    const {title, text, field, labels: [approve, retry, reject]} = subject(open);
    const button = (classes, label, key, onclick) => h(`button.${classes}`, {onclick}, label, h('kbd', {'aria-hidden': 'true'}, key));
    this.#editor = h('textarea', {'aria-label': title, spellcheck: 'false', readonly: !field, oninput: event => this.#edits.set(open.case_id, event.target.value)});
    this.#editor.value = this.#edits.get(open.case_id) ?? text;
    fill(this.#detail, caseView(open, this.#editor, fill(this.#refusal), [
      button('danger', reject, 'r', () => this.#reject()), button('', retry, 't', () => this.#retry()), button('primary', approve, 'a', () => this.#approve())]),
      h('.keys', KEYS.map(([key, meaning]) => h('span', h('kbd', key), meaning))));
    this.#drawList();
    if (!this.#list.isConnected) fill(this.element, h('.inbox', h('section.card.flush', this.#list), this.#detail));
  }

  #drawList() {
    fill(this.#list, this.#cases.map(open => h('li', h('button', {'aria-current': String(open === this.#selected), onclick: () => this.#select(open)},
      h('span.id', open.request_id), h('small', [open.task_type, open.tenant_id, open.proposed_call?.tool ?? words(open.failure_reason)].filter(Boolean).join(' · '))))));
  }

  #approve() {
    const open = this.#selected;
    const {text, field} = subject(open);
    const edit = this.#edits.get(open.case_id) ?? text;
    return this.#decide(open, 'approve', edit === text ? {} : {[field]: edit});
  }

  async #retry() {
    const open = this.#selected;
    const label = subject(open).labels[1];
    const note = await ask({title: `${label}: ${open.request_id}`, field: 'A note to the model (optional)', action: label});
    if (note !== null) await this.#decide(open, 'retry', note ? {note} : {});
  }

  async #reject() {
    const open = this.#selected;
    const label = subject(open).labels[2];
    const reason = await ask({title: `${label}: ${open.request_id}`, field: 'Why', required: true, action: label});
    if (reason !== null) await this.#decide(open, 'reject', {reason});
  }

  async #decide(open, decision, body) {
    if (this.#busy) return;
    this.#busy = true;
    const path = `triage/${encodeURIComponent(open.case_id)}`;
    try {
      const after = await post(`${path}/${decision}`, body);
      toast(`${open.request_id}: ${{stored: 'the decision is stored', pending: 'it goes on', triage: 'it has a new case'}[after.status] ?? after.status}.`);
      this.#close(open);
    } catch (error) {
      const gone = await getExact(path).then(() => false, looked => [404, 410].includes(looked.status));
      if (gone || open !== this.#selected) toast(error.message, 'bad');
      if (gone) this.#close(open);
      else if (open === this.#selected) fill(this.#refusal, h('p.error', error.message));
    } finally {
      this.#busy = false;
    }
  }

  #close(open) {
    const index = this.#cases.indexOf(open);
    this.#decided.add(open.case_id);
    this.#edits.delete(open.case_id);
    this.#cases = this.#cases.filter(each => each.case_id !== open.case_id);
    this.#select(open === this.#selected ? this.#cases[index] ?? this.#cases.at(-1) : this.#selected);
  }
}

const page = (title, filter, nothing) => async (view, {tasks, values, signal}) => {
  const inbox = new Inbox({...filter, task: values.task}, nothing);
  fill(view, heading(title, taskSelect(tasks, values.task)), inbox.element);
  addEventListener('keydown', event => inbox.press(event), {signal});
  await inbox.refresh(values.case);
  // An outage must not take an edit away; the next decision tells of it.
  setTimeout(() => poll(signal, 3000, () => inbox.refresh().catch(() => {})), 3000);
};

export const triage = page('Triage', {approvals: 'false'}, () => empty('No open cases', 'An answer that keeps failing its checks, or that asks for a review, waits here.'));
export const approvals = page('Approvals', {reason: 'approval_required'}, () => empty('Nothing to approve', 'An agent that wants to call a tool with side effects waits here.'));
