// All that is shown goes through here, as text nodes. Nothing is ever parsed as markup.

const SVG = 'http://www.w3.org/2000/svg';

function make(create, selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const element = create(tag || 'div');
  element.classList.add(...classes.filter(Boolean));
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (name === 'style') Object.assign(element.style, value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  return fill(element, rest);
}

/** h('button.primary', {onclick}, 'Text', children) */
export const h = (...parts) => make(tag => document.createElement(tag), ...parts);
export const svg = (...parts) => make(tag => document.createElementNS(SVG, tag), ...parts);

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(child => child != null && child !== false && child !== ''));
  return element;
}

export const pill = (state, text = state) => h(`span.pill.${state}`, text.replaceAll('_', ' '));
export const card = (title, ...body) => h('section.card', h('h2', title), body);
export const empty = (title, advice) => h('.empty', h('strong', title), h('p', advice));
export const heading = (title, ...controls) => h('header', h('h1', title), h('.controls', controls));

/** Each column is [title, cell, classes]. */
export const table = (columns, rows, attributes = () => ({})) => h('.scroll', h('table',
  h('thead', h('tr', columns.map(([title, , classes = '']) => h(`th.${classes}`, title)))),
  h('tbody', rows.map(row => h('tr', attributes(row), columns.map(([, cell, classes = '']) => h(`td.${classes}`, cell(row))))))));

export const select = (label, options, chosen, choose) => h('select', {'aria-label': label, onchange: event => choose(event.target.value)},
  options.map(([value, text]) => h('option', {value, selected: value === (chosen ?? '')}, text)));

export function toast(text, kind = 'good') {
  const note = h(`.toast.${kind}`, text);
  document.getElementById('toasts').append(note);
  setTimeout(() => note.remove(), kind === 'good' ? 4000 : 9000);
}

/** Resolves to what was typed, or to null if the person backed out. */
export function ask({title, text, field, required, secret, action}) {
  const input = field && h('input', {'aria-label': field, placeholder: field, required, type: secret ? 'password' : 'text', autocomplete: 'off'});
  const dialog = h('dialog', h('form', {method: 'dialog'}, h('h2', title), text && h('p', text), input,
    h('.controls', h('button', {type: 'button', onclick: () => dialog.close()}, 'Cancel'), h('button.primary', {value: 'yes'}, action))));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise(resolve => dialog.addEventListener('close', () => {
    dialog.remove();
    resolve(dialog.returnValue === 'yes' ? input?.value.trim() ?? '' : null);
  }));
}
