// The frame around the pages: who is asking, the navigation, and the theme.

import {get, token} from './api.js';
import {ask, empty, fill, h, svg} from './dom.js';
import {short, sum} from './format.js';
import {current, link, poll} from './route.js';
import {deadLetters} from './dead-letters.js';
import {approvals, triage} from './inbox.js';
import {overview} from './overview.js';
import {report} from './report.js';
import {requests} from './requests.js';
import {story} from './story.js';

const seesSums = caller => !caller.tenant_id && caller.role !== 'submit';
const reviews = caller => ['review', 'admin'].includes(caller.role);
const approvalsIn = state => state.open_cases.approval_required ?? 0;

const PAGES = [
  {path: '', title: 'Overview', show: overview, may: seesSums, icon: 'M3 12h4l3-7 4 14 3-7h4'},
  {path: 'requests', title: 'Requests', show: requests, may: reviews, icon: 'M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM21 21l-5-5'},
  {path: 'triage', title: 'Triage', show: triage, may: reviews, icon: 'M3 13h5l1 3h6l1-3h5M5 5h14l2 8v6H3v-6z', waiting: state => sum(state.open_cases) - approvalsIn(state)},
  {path: 'approvals', title: 'Approvals', show: approvals, may: reviews, icon: 'M12 3l8 3v6c0 5-4 8-8 9-4-1-8-4-8-9V6zM9 12l2 2 4-4', waiting: approvalsIn},
  {path: 'dlq', title: 'Dead letters', show: deadLetters, may: caller => caller.role === 'admin', icon: 'M3 6h18v12H3zM3 7l9 6 9-6', waiting: state => sum(state.dead_letters.map(group => group.count))},
  {path: 'report', title: 'Report', show: report, may: seesSums, icon: 'M5 20V11M12 20V4M19 20v-6'},
];

const main = document.querySelector('main');
let leaving = new AbortController();

async function signIn() {
  for (;;) {
    try {
      return await get('me');
    } catch (error) {
      if (error.status !== 401) throw error;
      const text = token.get() ? 'That token is not known.' : 'This pipeline needs one of its http.tokens.';
      token.set(await ask({title: 'Sign in', text, field: 'Token', required: true, secret: true, action: 'Sign in'}) ?? '');
    }
  }
}

async function navigate(pages, context) {
  leaving.abort();
  leaving = new AbortController();
  const route = current();
  const page = pages.find(each => each.path === route.page) ?? pages[0];
  const view = h('.page');
  fill(main, view);
  document.title = `${page.title} · Weir`;
  pages.forEach(each => each.anchor.setAttribute('aria-current', each === page ? 'page' : 'false'));
  try {
    await (page.show === requests && route.id ? story : page.show)(view, {...context, ...route, signal: leaving.signal});
  } catch (error) {
    fill(view, empty('This page cannot be shown', error.message));
  }
}

function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem('weir.theme', theme);
}

function footer(caller) {
  const isDark = () => (document.documentElement.dataset.theme ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : '')) === 'dark';
  const signOut = () => {
    token.clear();
    location.reload();
  };
  fill(document.querySelector('aside footer'),
    h('button.quiet', {onclick: () => setTheme(isDark() ? 'light' : 'dark')}, 'Light / dark'),
    token.get() && h('button.quiet', {onclick: signOut}, `Sign out ${caller.name}`));
}

async function start() {
  if (localStorage.getItem('weir.theme')) setTheme(localStorage.getItem('weir.theme'));
  const caller = await signIn();
  footer(caller);
  const pages = PAGES.filter(page => page.may(caller)).map(page => {
    const badge = h('span.badge');
    return {...page, badge, anchor: h('a', {href: link(page.path)}, svg('svg', {viewBox: '0 0 24 24', 'aria-hidden': 'true'}, svg('path', {d: page.icon})), page.title, badge)};
  });
  if (!pages.length) throw new Error('This token may only submit requests.');
  fill(document.querySelector('nav'), pages.map(page => page.anchor));
  const context = {caller, tasks: []};
  const recount = state => {
    context.tasks = state.tasks;
    pages.forEach(page => fill(page.badge, page.waiting?.(state) ? short(page.waiting(state)) : ''));
  };
  context.recount = recount;
  if (seesSums(caller)) {
    // A page tells of its own faults.
    const look = () => get('overview', {since: '1m'}).then(recount, () => {});
    await look();
    setTimeout(() => poll(new AbortController().signal, 4000, () => current().page && look()), 4000);
  }
  addEventListener('hashchange', () => navigate(pages, context));
  await navigate(pages, context);
}

start().catch(error => fill(main, empty('The console cannot start', error.message)));
