const NONE = '–';
const number = value => Number(value?.rawJSON ?? value);

export const sum = values => Object.values(values).reduce((total, value) => total + value, 0);
export const words = label => label?.replaceAll('_', ' ') ?? NONE;
export const count = value => value.toLocaleString('en');
export const short = value => value.toLocaleString('en', {notation: 'compact', maximumSignificantDigits: 3});
export const plural = (value, noun) => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
export const percent = (part, whole) => whole ? `${(100 * part / whole).toFixed(1).replace('.0', '')}%` : NONE;
export const rate = perSecond => perSecond >= 1 ? `${short(perSecond)}/s` : `${Math.round(perSecond * 60)}/min`;

export function usd(value) {
  if (value == null) return NONE;
  const digits = number(value) > 0 && number(value) < 0.1 ? {maximumSignificantDigits: 2} : {};
  return number(value).toLocaleString('en', {style: 'currency', currency: 'USD', ...digits});
}

export function duration(ms) {
  if (ms == null) return NONE;
  const [size, unit] = [[86_400_000, 'd'], [3_600_000, 'h'], [60_000, 'min'], [1000, 's']].find(([size]) => ms >= size) ?? [1, 'ms'];
  return `${Number((ms / size).toFixed(ms / size < 10 && size > 1 ? 1 : 0))} ${unit}`;
}

export const ago = time => Date.now() - Date.parse(time) < 2000 ? 'just now' : `${duration(Math.round((Date.now() - Date.parse(time)) / 1000) * 1000)} ago`;
export const clock = time => new Date(time).toLocaleString([], {dateStyle: 'medium', timeStyle: 'medium'});

/** A string as it reads, and any other value as JSON. */
export const shown = value => typeof value === 'string' ? value : JSON.stringify(value, null, 2);

/** Lays JSON text out without reading its numbers. Other text stays as it is. */
export function pretty(text) {
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  let depth = 0;
  const line = () => `\n${'  '.repeat(depth)}`;
  return text.replace(/"(?:[^"\\]|\\.)*"|[{[]\s*[}\]]|[{}[\],:]|\s+/g, part => {
    if (part === '{' || part === '[') return depth++, part + line();
    if (part === '}' || part === ']') return depth--, line() + part;
    return part === ',' ? `,${line()}` : part === ':' ? ': ' : part.trim();
  });
}

/** JSON text with what would not show, or would reorder what does, written as escapes. */
export const unmasked = json => json.replace(/[\p{Cf}\p{Zl}\p{Zp}]/gu,
  found => found.split('').map(unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`).join(''));
