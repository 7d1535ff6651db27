// Holds what the stream has sent, and draws it.
import { listen, signIn, stopListening } from './api.js';
import { $, fill, h, keyed, toggle } from './dom.js';
import { filter, indexed } from './filters.js';
import { nameOf, namespaceOf } from './format.js';
import { graph } from './graph.js';
import { grid } from './grid.js';
import './keys.js';
import { panel } from './panel.js';
import { stopReading } from './reading.js';
import { go, route } from './route.js';

const fleet = new Map();
let loaded = false;
let detail;
let before = {};

function drawFleet() {
  const now = route();
  fill($('views'), [['', 'Grid'], ['graph', 'Graph']].map(([view, label]) =>
    toggle(label, view === (now.view ?? ''), () => go({ view, page: '' }), label)));
  if (!loaded) return;
  const picture = (now.view ? graph : grid)(filter([...fleet.values()], now), now, fleet);
  fill($('fleet'), picture || h('p', { class: 'empty' }, fleet.size ? 'No workspace matches.' : 'There are no workspaces here yet.'));
}

function drawPanel() {
  const now = route();
  panel(now, fleet.get(now.ws), detail?.key === now.ws ? detail : undefined);
  document.title = now.ws ? `${nameOf(now.ws)} · Loam` : 'Loam';
}

function report(live, problem = '') {
  $('live').className = `state ${live ? 'ready' : 'failing'}`;
  fill($('live'), live ? 'Live' : 'Not live');
  $('problem').hidden = !problem;
  fill($('problem'), problem.charAt(0).toUpperCase() + problem.slice(1));
}

function receive(update) {
  for (const row of update.rows ?? []) {
    if (row.gone) fleet.delete(row.key);
    else fleet.set(row.key, indexed(row));
  }
  // The reader keeps their place through an outage.
  if (detail && update.detail?.unanswered) detail = { ...detail, problem: update.detail.problem };
  else detail = update.detail ?? detail;
  loaded = true;
  fill($('who'), `${update.user} · ${update.scope}`);
  report(!update.problem, update.problem ?? update.manager);
  drawFleet();
  drawPanel();
}

// A browser has few connections to one server, so a hidden tab gives its own up.
function connect() {
  if (document.hidden) {
    $('live').className = 'state working';
    fill($('live'), 'Connecting');
    return stopListening();
  }
  const { ws, run = '' } = route();
  listen(ws ? { namespace: namespaceOf(ws), name: nameOf(ws), run } : {}, receive, (problem) => report(false, problem));
}

async function enter(token) {
  history.replaceState(null, '', '#');
  try {
    await signIn(token);
  } catch (error) {
    // A browser that has used the link before still has its session.
    if (!localStorage.getItem('session')) return report(false, error.message);
  }
  // Rows of an earlier `loam ui` on this port must not stay.
  if (loaded) location.reload();
  else navigate(true);
}

function navigate(first) {
  const now = route();
  if (now.token) return enter(now.token);
  const was = before;
  before = now;
  if (first || now.ws !== was.ws || now.run !== was.run) {
    // The last run must not stay on screen, with its button, until the one that was asked for takes its place.
    if (now.ws !== was.ws) detail = undefined;
    else if (detail && now.run !== detail.shown) detail = { ...detail, shown: '', newer: '' };
    stopReading();
    connect();
  }
  drawFleet();
  drawPanel();
  if (now.page !== was.page || now.view !== was.view) $('fleet').scrollTo(0, 0);
  if (now.ws !== was.ws) (now.ws ? $('panel') : keyed($('fleet'), was.ws))?.focus();
}

function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem('theme', theme);
}

$('theme').addEventListener('click', () => {
  const theme = localStorage.getItem('theme');
  setTheme((theme ? theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches) ? 'light' : 'dark');
});
$('keys').addEventListener('click', () => $('help').showModal());
addEventListener('hashchange', () => navigate(false));
document.addEventListener('visibilitychange', connect);
setTheme(localStorage.getItem('theme') ?? '');
navigate(true);
