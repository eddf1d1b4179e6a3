import {fill, h, svg} from './dom.js';

const WIDTH = 560, HEIGHT = 170, LEFT = 52, TOP = 8, BOTTOM = 22;

function roundUp(value) {
  const magnitude = 10 ** Math.floor(Math.log10(value));
  return [1, 1.2, 1.6, 2, 3, 4, 6, 8, 10].find(step => step * magnitude >= value) * magnitude;
}

function timeLabel(time, periodMs) {
  const day = {month: 'short', day: 'numeric'};
  return new Date(time).toLocaleString([], periodMs < 3_600_000 ? {hour: '2-digit', minute: '2-digit'} : periodMs < 86_400_000 ? {...day, hour: 'numeric'} : day);
}

/** A gap in a line is a period with nothing to measure. A lone point shows as a dot. */
function line(values, x, y) {
  return values.map((value, index) => value == null ? '' : `${values[index - 1] == null ? `M${x(index)},${y(value)}` : ''}L${x(index)},${y(value)}`).join('');
}

/** Each series is {name, colour, value}. Bars are stacked. */
export function chart({title, periods, periodMs, series, format, bars}) {
  const values = series.map(each => periods.map(each.value));
  const stacked = (upTo, index) => values.slice(0, upTo).reduce((total, row) => total + (row[index] ?? 0), 0);
  const highest = Math.max(...(bars ? periods.map((period, index) => stacked(series.length, index)) : values.flat()));
  const top = highest > 0 ? roundUp(highest) : 1;
  const slot = (WIDTH - LEFT) / periods.length;
  const x = index => LEFT + slot * (index + 0.5);
  const y = value => TOP + (HEIGHT - TOP - BOTTOM) * (1 - value / top);
  const thickness = Math.min(slot * 0.72, 26);

  const marks = series.map(({colour}, layer) => bars
    ? values[layer].map((value, index) => value > 0 && svg(`rect.bar.${colour}`, {x: x(index) - thickness / 2, width: thickness, y: y(stacked(layer + 1, index)), height: y(0) - y(value)}))
    : svg(`path.line.${colour}`, {d: line(values[layer], x, y)}));
  const grid = [0, 0.5, 1].map(share => [
    svg('line.rule', {x1: LEFT, x2: WIDTH, y1: y(top * share), y2: y(top * share)}),
    highest > 0 && svg('text', {x: LEFT - 8, y: y(top * share) + 4, 'text-anchor': 'end'}, format(top * share))]);
  const last = periods.length - 1;
  const times = [[0, LEFT, 'start'], [Math.round(last / 2), x(Math.round(last / 2)), 'middle'], [last, WIDTH, 'end']]
    .map(([index, at, anchor]) => svg('text', {x: at, y: HEIGHT - 4, 'text-anchor': anchor}, timeLabel(periods[index].at, periodMs)));

  const legend = h('.legend');
  const read = index => fill(legend, index != null && h('span', timeLabel(periods[index].at, periodMs)),
    series.map(({name, colour}, layer) => h('span', h(`i.${colour}`), name, values[layer][index] != null && h('b', format(values[layer][index])))));
  read();
  const columns = periods.map((period, index) => svg('rect.column', {x: LEFT + slot * index, width: slot, y: TOP, height: y(0) - TOP, onpointerenter: () => read(index)}));

  return h('section.card.chart', h('.title', h('h2', title), legend),
    svg('svg', {viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': title, onpointerleave: () => read()}, grid, times, marks, columns,
      !(highest > 0) && svg('text', {x: (WIDTH + LEFT) / 2, y: y(top * 0.7), 'text-anchor': 'middle'}, 'Nothing in this time')));
}

/** Rows of a label, a bar and a figure. */
export const shares = (entries, whole, format, colour = 'accent') => h('.shares', entries.map(([label, value]) => [
  h('span', {title: label}, label), h('.track', h(`.${colour}`, {style: {width: `${100 * value / whole}%`}})), h('span.figure', format(value))]));
