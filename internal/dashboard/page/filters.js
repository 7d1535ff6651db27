// Search and filters.
import { $, fill, h, toggle } from './dom.js';
import { compare, namespaceOf, toneOf, words } from './format.js';
import { go } from './route.js';

const healthIs = (health) => (row) => row.health === health;

const states = [
  ['', 'All', () => true],
  ['failing', 'Failing', (row) => toneOf(row) === 'failing'],
  ['waiting', 'Waiting', (row) => row.health === 'waiting' || row.pending],
  ['degraded', 'Degraded', healthIs('degraded')],
  ['drifted', 'Drifted', (row) => row.drifted],
  ['working', 'Working', healthIs('working')],
  ['ready', 'Ready', healthIs('ready')],
];

// Adds what searching and sorting need, once for each row.
export const indexed = (row) => ({
  ...row,
  service: `${row.path}\n${row.repository}`,
  text: [row.key, row.repository, row.path, row.environment, row.commit, row.health, row.reason, words(row.reason), row.pending?.id].join(' ').toLowerCase(),
});

function choices(select, all, values, chosen = '') {
  const options = [...new Set([...values, chosen])].filter(Boolean).sort(compare);
  fill(select, h('option', { value: '' }, all), options.map((value) => h('option', { value }, value)));
  select.value = chosen;
}

// Draws the filters, and returns the rows that pass them.
export function filter(rows, { q = '', state = '', environment, namespace }) {
  const terms = q.toLowerCase().split(/\s+/);
  const found = rows.filter((row) =>
    (!environment || row.environment === environment) &&
    (!namespace || namespaceOf(row.key) === namespace) &&
    terms.every((term) => row.text.includes(term)));

  if ($('search').value !== q) $('search').value = q;
  choices($('environment'), 'All environments', rows.map((row) => row.environment), environment);
  choices($('namespace'), 'All namespaces', rows.map((row) => namespaceOf(row.key)), namespace);
  fill($('states'), states.map(([name, label, holds]) =>
    toggle(`state-${name}`, name === state, () => go({ state: name, page: '' }),
      h('span', { class: name && `state ${name}` }, label), h('b', {}, found.filter(holds).length.toLocaleString('en')))));
  const [, , holds] = states.find(([name]) => name === state) ?? states[0];
  return found.filter(holds);
}

$('search').addEventListener('input', (event) => go({ q: event.target.value, page: '' }));
for (const id of ['environment', 'namespace']) $(id).addEventListener('change', (event) => go({ [id]: event.target.value, page: '' }));
