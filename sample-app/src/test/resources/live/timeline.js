// Draws the latest trial: for each shop, what Redis said of its claim on the lock, above the state of its process.
import {$, element, seconds} from './dom.js';

const SHORTEST_MILLIS = 2000;

export function showTimeline(shops, {lock, millis, sampleMillis, spans, notes}) {
  const whole = Math.max(SHORTEST_MILLIS, millis * 1.03);
  const place = (node, from, to) => {
    node.style.left = `${100 * from / whole}%`;
    if (to !== undefined) node.style.width = `${100 * (to - from) / whole}%`;
    return node;
  };
  const bar = ({state, from, to}) => place(element('div', `bar ${state}`, to - from > whole / 18 ? state : ''), from, to);
  const pin = (note, i) => element('b', `pin ${note.tone}`, i + 1);
  const lane = ({name}) => element('div', 'lane', element('b', '', name), element('div', 'track',
    ...spans.filter(span => span.shop === name).map(bar),
    ...notes.flatMap((note, i) => note.shop === name ? place(pin(note, i), note.at) : [])));
  const step = 1000 * Math.ceil(whole / 12000);
  const ticks = Array.from({length: Math.ceil(whole / step)}, (_, i) => place(element('span', '', `${i * step / 1000} s`), i * step));

  if (lock) $('#watched').replaceChildren(element('code', '', lock), ` in Redis, read about every ${sampleMillis} ms`);
  $('#timeline').replaceChildren(...shops.map(lane), element('div', 'axis', ...ticks));
  $('#notes').replaceChildren(...notes.map((note, i) =>
    element('li', note.tone, pin(note, i), element('time', '', seconds(note.at)), element('span', '', note.text))));
}
