// The console is one more caller of the HTTP API. A token lasts as long as its tab.

export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const token = {
  get: () => sessionStorage.getItem('weir.token'),
  set: value => sessionStorage.setItem('weir.token', value),
  clear: () => sessionStorage.removeItem('weir.token'),
};

// A reviewer must see the digits that will run, and a double has too few of them.
const keepDigits = (key, value, context) =>
  typeof value === 'number' && context && String(value) !== context.source ? JSON.rawJSON(context.source) : value;

export const query = values => new URLSearchParams(Object.entries(values).filter(([, value]) => value != null && value !== '')).toString();

async function call(path, options, exact) {
  const headers = token.get() ? {authorization: `Bearer ${token.get()}`} : {};
  const response = await fetch(`v1/${path}`, {...options, headers}).catch(() => {
    throw new ApiError(0, 'Weir does not answer.');
  });
  const text = await response.text();
  if (!response.headers.get('content-type')?.includes('json')) throw new ApiError(response.status, `HTTP ${response.status}`);
  const body = JSON.parse(text, exact ? keepDigits : undefined);
  if (!response.ok) throw new ApiError(response.status, body.error.message);
  return body;
}

export const get = (path, values = {}) => call(`${path}?${query(values)}`, {}, false);
export const getExact = (path, values = {}) => call(`${path}?${query(values)}`, {}, true);
export const post = (path, body = {}) => call(path, {method: 'POST', body: JSON.stringify(body)}, false);
