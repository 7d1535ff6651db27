// Keeps the plan that is being read on screen. Another takes its place only when the reader asks for it.
import { h } from './dom.js';
import { counts } from './format.js';
import { go, route } from './route.js';

// The plan that was last shown at this address.
let read;

export function stopReading() {
  read = undefined;
}

// Names the run in the address, so that neither a newer run nor a reload changes what is shown.
export function keep(run, text) {
  if (!route().run) go({ run: run.name });
  // Until the run has ended its planning, the plan is not final, and cannot be approved.
  if (run.status.phase !== 'Planning') read = { uid: run.uid, id: run.status.plan?.id, text };
}

// Whether another plan has come under the same run's name, as after a workspace was made anew.
export const replaced = (run, text) =>
  read !== undefined && (read.uid !== run.uid || read.id !== run.status.plan?.id || (text !== '' && read.text !== text));

function offer(text, { name, status }) {
  function show() {
    stopReading();
    go({ run: name, tab: '' });
  }
  return h('p', { class: 'note waiting', id: 'newer' },
    h('span', {}, text, status.plan && [' ', counts(status.plan)]),
    h('button', { id: 'show-newer', 'data-key': 'show-newer', 'data-run': name, onclick: show }, `Show ${name}`));
}

export function notices({ runs, newer, plan }, shown) {
  if (shown && replaced(shown, plan)) return offer(`The plan that you were reading is gone. Run ${shown.name} has been replaced.`, shown);
  const next = runs.find(({ name }) => name === newer);
  const superseded = shown?.status.phase === 'Superseded' ? 'This plan is out of date, and will not be applied. ' : '';
  return next && offer(`${superseded}Run ${newer} is newer.`, next);
}
