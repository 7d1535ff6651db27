// Asks before approving or cancelling. The answer is about the run and plan that were on screen when it asked.
import { act } from './api.js';
import { $, h } from './dom.js';
import { counts, plural } from './format.js';
import { go } from './route.js';

function ask(action, run, { question, explanation, label, danger, then }) {
  const dialog = $('confirm');
  const refusal = h('p', { class: 'note failing', role: 'alert', hidden: true });
  async function agree() {
    try {
      await act(action, run);
      dialog.close();
      go({ run: run.name, ...then });
    } catch (error) {
      Object.assign(refusal, { hidden: false, textContent: error.message });
    }
  }
  dialog.replaceChildren(h('h2', { id: 'question' }, question), h('div', {}, explanation), refusal,
    h('div', { class: 'buttons' },
      h('button', { autofocus: true, onclick: () => dialog.close() }, 'Go back'),
      h('button', { id: 'agree', class: danger ? 'danger' : 'primary', onclick: agree }, label)));
  dialog.showModal();
}

// These come from the gate's own reading of the plan, whatever its text says.
const changes = ({ changes: listed, unlisted }) => listed && h('ul', { id: 'changes', tabindex: 0, 'aria-label': 'Changes' },
  listed.map(({ action, address, from, trigger }) =>
    h('li', {}, h('b', {}, action), ' ', h('code', {}, address), h('span', { class: 'dim' }, from && ` from ${from}`, trigger && ` for ${trigger}`))),
  unlisted > 0 && h('li', { class: 'dim' }, `and ${unlisted.toLocaleString('en')} more`));

export function askToApprove(run, workspace, cut) {
  const { plan, inputs } = run.status;
  const dangers = [
    plan.destroy && `It destroys ${plural(plan.destroy, 'resource')}.`,
    plan.forget && `It forgets ${plural(plan.forget, 'resource')}, which Loam then no longer manages.`,
    plan.unknown && `It has ${plural(plan.unknown, 'change')} of a kind that Loam does not know.`,
  ].filter(Boolean);
  ask('approve', run, {
    question: ['Approve plan ', h('code', {}, plan.id), '?'],
    explanation: [
      h('p', {}, counts(plan), ' to ', h('b', {}, workspace), inputs && [' in ', h('b', {}, inputs.environment)]),
      dangers.length > 0 && h('p', { class: 'note failing' }, dangers.join(' ')),
      changes(plan),
      cut && h('p', { class: 'note failing' }, `You have not seen the whole plan: ${cut}.`),
      h('p', { class: 'dim' }, 'Loam applies this plan and no other, and records your name.'),
    ],
    label: 'Approve', danger: dangers.length > 0 || Boolean(cut), then: { tab: 'log' },
  });
}

export function askToCancel(run) {
  ask('cancel', run, {
    question: `Cancel run ${run.name}?`,
    explanation: h('p', {}, 'A waiting plan is dropped. An engine at work is interrupted, and saves its state. This cannot be taken back.'),
    label: 'Cancel the run', danger: true,
  });
}
