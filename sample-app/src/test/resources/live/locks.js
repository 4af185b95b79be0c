// The table of current locks, with a row for each holder.
import {$, element, seconds} from './dom.js';

export function showLocks({rows, more}) {
  $('#locks').replaceChildren(...rows.map(row => element('tr', '',
    ...[row.name, row.holder, seconds(row.heldMillis), seconds(row.leftMillis), row.token, row.waiting]
      .map(cell => element('td', '', cell)))));
  $('#listed').textContent = more ? 'There may be more. Type a prefix to narrow the list.' : rows.length ? '' : 'None.';
}
