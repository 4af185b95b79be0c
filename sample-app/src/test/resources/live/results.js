// What each trial sold, by the database's count of orders.
import {$, element} from './dom.js';

export function showResults({buyers, items, results}) {
  $('#crowd').textContent = `${buyers} buyers rush both shops at once for ${items} items. What was sold is counted from the orders in the database.`;
  for (const [trial, {stocked, sold, done}] of Object.entries(results)) {
    const oversold = Math.max(0, sold - stocked);
    const verdict = oversold ? element('span', 'bad', `${oversold} oversold`)
      : done ? element('span', 'good', 'none oversold') : element('span', '', 'running…');
    $(`#${trial}`).classList.toggle('done', done);
    $(`#${trial} output`).replaceChildren(element('b', '', `${sold} sold`), ` of ${stocked} in stock `, verdict);
    document.querySelectorAll(`#${trial} .meter i`).forEach((bar, i) =>
      bar.style.width = `${100 * [sold - oversold, oversold][i] / buyers}%`);
  }
}
