// A page's whole state is in its address, so that it can be linked to and reloaded.

import {query} from './api.js';

export const link = (path, values = {}) => `#/${path}${query(values) && `?${query(values)}`}`;
export const storyLink = executionId => link('requests/' + encodeURIComponent(executionId));

export function current() {
  const [path, search] = location.hash.replace(/^#\/?/, '').split('?');
  const [page, id] = path.split('/');
  return {page, id, values: Object.fromEntries(new URLSearchParams(search))};
}

export function refine(values) {
  location.hash = link(current().page, {...current().values, ...values});
}

/** Runs the work now and then again and again, until the page is left. It rests while the tab is hidden. */
export async function poll(signal, pauseMs, work) {
  for (let first = true; !signal.aborted; first = false) {
    if (first || !document.hidden) await work();
    await new Promise(resolve => setTimeout(resolve, pauseMs));
  }
}
