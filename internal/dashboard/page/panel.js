// The open workspace, and one of its runs.
import { askToApprove, askToCancel } from './confirm.js';
import { $, fill, h, toggle } from './dom.js';
import { ago, counts, nameOf, namespaceOf, short, toneOf, words } from './format.js';
import { keep, notices, replaced } from './reading.js';
import { go, workspaceHref } from './route.js';
import { showText } from './text.js';
import { phaseTone, timeline } from './timeline.js';
import { canBeWhole, cutNotice, wholeOf } from './whole.js';

const fact = (label, ...value) => value[0] && [h('dt', {}, label), h('dd', {}, value)];

const links = (keys) => keys?.length > 0 && keys.map((key, i) => [i > 0 && ', ', h('a', { href: workspaceHref(key), 'data-key': key, title: key }, nameOf(key))]);

function driftOf({ resources, more, failure }) {
  return (resources || failure) && h('ul', {},
    resources?.map(({ address, action }) => h('li', {}, h('code', {}, address), ' ', h('span', { class: 'dim' }, action))),
    more && h('li', {}, `and ${more} more`), failure && h('li', {}, failure.message));
}

function workspace(key, row, detail) {
  const ref = detail?.ref.branch ?? detail?.ref.tag ?? detail?.ref.semver ?? short(detail?.ref.commit);
  return [
    h('header', {},
      h('h2', {}, h('span', { class: 'dim' }, `${namespaceOf(key)} / `), nameOf(key)),
      row && h('span', { class: 'tag' }, row.environment),
      h('button', { id: 'close', 'data-key': 'close', title: 'Close (Esc)', onclick: () => go({ ws: '', run: '', tab: '' }) }, 'Close')),
    detail?.problem && h('p', { class: 'note failing', role: 'alert' }, detail.problem),
    row && h('p', { class: `note ${toneOf(row)}` }, h('b', {}, words(row.reason)), ' ', detail?.message),
    detail?.warnings?.map((warning) => h('p', { class: 'note degraded' }, warning)),
    row && h('dl', {},
      fact('Source', [row.repository, row.path].filter(Boolean).join(' / '), ref && h('span', { class: 'dim' }, ` at ${ref}`)),
      fact('Applied', row.commit && h('code', { title: row.commit }, short(row.commit)), h('span', { class: 'dim' }, ` ${ago(row.appliedAt)}${detail?.unmerged ? ', not merged' : ''}${detail?.otherRef ? ', from another ref' : ''}`)),
      fact('Held by', detail?.heldBy, h('span', { class: 'dim' }, ' until it is merged, closed or unlocked')),
      fact('Depends on', links(row.upstreams)),
      fact('Promoted from', links(row.promotedFrom && [row.promotedFrom])),
      fact('Drift', detail && driftOf(detail.drift))),
  ];
}

function runPicker(runs, shown) {
  return h('select', { id: 'runs', 'data-key': 'runs', 'aria-label': 'Run', onchange: (event) => go({ run: event.target.value, tab: '' }) },
    !shown && h('option', { value: '' }, 'Choose a run'),
    runs.map((run) => h('option', { value: run.name, selected: run === shown }, `${run.name} · ${run.pullRequest ? 'Pull request' : words(run.operation)} · ${ago(run.createdAt)}`)));
}

function runSection({ runs, message }, run) {
  const { phase = 'Queued', inputs, approval, plan } = run?.status ?? {};
  return [
    h('header', {}, runPicker(runs, run), run && h('span', { id: 'phase', class: `state ${phaseTone(phase)}` }, words(phase))),
    run && [timeline(run), h('dl', {},
      fact('Pull request', run.pullRequest?.name, h('span', { class: 'dim' }, ` at ${short(run.pullRequest?.head)}`)),
      fact('Commit', inputs && h('code', { title: inputs.commit }, short(inputs.commit)), inputs?.changed && h('span', { class: 'dim' }, ` changes ${inputs.changed.join(', ')}`)),
      fact('Approved by', approval?.by),
      plan?.policies?.map((policy) => fact('Policy', h('b', {}, policy.name), ' ', policy.message)),
      fact('Status', run.message !== message && run.message))],
  ];
}

// Approving is offered only while the plan's text is the one on screen, with all of it that can be had.
function actions(key, run, planInView, cut) {
  const { plan } = run.status;
  const button = (id, attributes, label) => h('button', { id, 'data-key': id, 'data-run': `${run.uid} ${plan?.id}`, ...attributes }, label);
  return [
    h('span', {}, plan && [counts(plan), ' ', h('span', { class: 'dim' }, 'plan '), h('code', { id: 'plan-id' }, plan.id)]),
    run.cancelable && button('cancel', { onclick: () => askToCancel(run) }, 'Cancel run'),
    run.approvable && planInView && button('approve', { class: 'primary', onclick: () => askToApprove(run, key, cut) }, 'Approve…'),
  ];
}

export function panel({ ws, tab }, row, detail) {
  $('panel').hidden = !ws;
  const sent = detail?.runs?.find(({ name }) => name === detail.shown);
  const run = sent && !replaced(sent, detail.plan) ? sent : undefined;
  const whole = run && wholeOf(run);
  const cut = run && !whole && detail.cut;
  fill($('notices'), detail?.runs && notices(detail, sent), cut && cutNotice(run, cut));
  const showsLog = tab ? tab === 'log' : !detail?.plan || ['Applying', 'Failed'].includes(run?.status.phase);
  fill($('workspace'), ws && workspace(ws, row, detail));
  fill($('run'), detail?.runs ? runSection(detail, run) : h('p', { class: 'empty' }, detail ? 'No runs to show.' : 'Loading…'));
  fill($('tabs'), run && [
    toggle('plan', !showsLog, () => go({ tab: 'plan' }), 'Plan'),
    toggle('log', showsLog, () => go({ tab: 'log' }), 'Log'),
  ]);
  fill($('actions'), run && actions(ws, run, !showsLog && detail.plan !== '' && !(cut && canBeWhole(run)), cut));
  $('text').hidden = !run;
  if (run) showText(`${run.uid} ${showsLog}`, showsLog ? detail.log || 'There is no log.' : whole || detail.plan || 'There is no plan.', showsLog);
  if (run && detail.plan) keep(run, detail.plan);
}
