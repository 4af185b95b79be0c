// Asks the driver what it has measured, and sends it the clicks.
import {$, element} from './dom.js';
import {showLocks} from './locks.js';
import {showResults} from './results.js';
import {showTimeline} from './timeline.js';

const buttons = document.querySelectorAll('[data-run]');

async function poll(path, millis, show) {
  for (;;) {
    const answer = await fetch(path()).then(response => response.ok && response.json()).catch(() => false);
    $('#offline').hidden = Boolean(answer);
    if (answer) show(answer);
    await new Promise(wake => setTimeout(wake, millis));
  }
}

async function post(path, body) {
  const response = await fetch(path, {method: 'POST', body});
  $('#refusal').textContent = response.ok ? '' : await response.text();
}

function showState(state) {
  buttons.forEach(button => button.disabled = state.busy);
  $('#shops').replaceChildren(...state.shops.map(shop =>
    element('li', '', element('i', shop.state), element('b', '', shop.name), ` pid ${shop.pid}, ${shop.state}`)));
  $('#problem').textContent = state.problem;
  showResults(state);
  showTimeline(state.shops, state.timeline);
}

buttons.forEach(button => button.onclick = () => post(`run/${button.dataset.run}`));
$('#hold').onsubmit = event => {
  event.preventDefault();
  post('locks', new URLSearchParams(new FormData(event.target)));
  event.target.reset();
};

poll(() => 'state', 150, showState);
poll(() => `locks?${new URLSearchParams({prefix: $('#prefix').value})}`, 500, showLocks);
