// Turns values into words.
import { h } from './dom.js';

export const nameOf = (key) => key.slice(key.indexOf('/') + 1);
export const namespaceOf = (key) => key.slice(0, key.indexOf('/'));
export const short = (commit) => commit?.slice(0, 7);
export const plural = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
export const compare = new Intl.Collator('en', { numeric: true }).compare;

export const toneOf = ({ health }) => (['stalled', 'retrying'].includes(health) ? 'failing' : health);

// AwaitingApproval becomes "Awaiting approval".
export const words = (reason) => reason.replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`);

export function span(seconds) {
  const [size, unit] = [[86400, 'd'], [3600, 'h'], [60, 'm']].find(([size]) => seconds >= size) ?? [1, 's'];
  return `${Math.floor(seconds / size)}${unit}`;
}

export function ago(time) {
  const seconds = (Date.now() - new Date(time)) / 1000;
  return seconds < 60 ? 'just now' : `${span(seconds)} ago`;
}

const unitSeconds = { h: 3600, m: 60, s: 1, ms: 1e-3, µs: 1e-6, ns: 1e-9 };

// Reads a Go duration, such as 1m2.5s.
export const secondsOf = (duration) =>
  [...duration.matchAll(/([\d.]+)([a-zµ]+)/g)].reduce((sum, [, amount, unit]) => sum + amount * unitSeconds[unit], 0);

// These are shown only where a plan has any.
const rarer = [['forget', 'to forget', 'destroy'], ['unknown', 'of an unknown kind', 'destroy'], ['move', 'to move', 'read'], ['import', 'to import', 'read'], ['invoke', 'to invoke', 'change']];

export function counts(plan) {
  const { add, change, destroy } = plan;
  const others = rarer.filter(([kind]) => plan[kind]).map(([kind, phrase, tone]) => [tone, `${plan[kind]} ${phrase}`]);
  const label = [`${add} to add`, `${change} to change`, `${destroy} to destroy`, ...others.map(([, text]) => text)].join(', ');
  return h('span', { class: 'counts', role: 'img', 'aria-label': label },
    [['add', '+', add], ['change', '~', change], ['destroy', '−', destroy]].map(([kind, sign, count]) =>
      h('span', { class: count ? kind : 'dim' }, sign + count)),
    others.map(([tone, text]) => h('span', { class: tone }, `· ${text}`)));
}
