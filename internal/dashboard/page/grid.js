// Services by environments.
import { h } from './dom.js';
import { ago, compare, counts, nameOf, plural, short, toneOf, words } from './format.js';
import { paginate, turnTo } from './pages.js';
import { workspaceHref } from './route.js';

// Columns go the way of a change, as far as their names tell it.
const stages = [/dev|sandbox/, /test|qa/, /stag|uat|pre-?prod/, /prod|live/];
const stageOf = (environment) => (stages.findIndex((stage) => stage.test(environment)) + stages.length + 1) % (stages.length + 1);

function card(row, open) {
  return h('a', { class: `card ${toneOf(row)}`, href: workspaceHref(row.key), title: row.key, 'data-key': row.key, 'aria-current': row.key === open && 'true' },
    h('span', { class: 'line' },
      h('span', { class: `state ${toneOf(row)}`, title: row.health }, words(row.reason)),
      row.pending && counts(row.pending),
      row.drifted && h('span', { class: 'tag drifted' }, 'Drift'),
      row.deleting && row.reason !== 'Deleting' && h('span', { class: 'tag' }, 'Deleting'),
      row.suspended && h('span', { class: 'tag' }, 'Suspended')),
    h('span', { class: 'line dim' },
      h('span', { class: 'name' }, nameOf(row.key)),
      row.commit && [h('code', {}, short(row.commit)), h('span', { class: 'age' }, ago(row.appliedAt))]));
}

function serviceLine(rows, environments, open) {
  const [{ path, repository }] = rows;
  return h('tr', {},
    h('th', { scope: 'row' }, h('b', {}, path || repository.split('/').at(-1)), h('small', { title: repository }, nameOf(repository) || 'Invalid address')),
    environments.map((environment) => h('td', {}, rows.filter((row) => row.environment === environment).map((row) => card(row, open)))));
}

export function grid(rows, { page, ws }) {
  const sorted = rows.toSorted((a, b) => compare(a.service, b.service) || compare(a.key, b.key));
  const services = [...Map.groupBy(sorted, (row) => row.service).values()];
  const shown = turnTo(page, paginate(services), `${plural(rows.length, 'workspace')} in ${plural(services.length, 'service')}`);
  const environments = [...new Set(shown.flat().map((row) => row.environment))].sort((a, b) => stageOf(a) - stageOf(b) || compare(a, b));
  return shown.length > 0 && h('table', {},
    h('thead', {}, h('tr', {}, ['Service', ...environments].map((title) => h('th', { scope: 'col' }, title)))),
    h('tbody', {}, shown.map((service) => serviceLine(service, environments, ws))));
}
