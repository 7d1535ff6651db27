// A long plan comes without its middle. The rest is fetched when the reader asks for it.
import { wholePlan } from './api.js';
import { h } from './dom.js';
import { go } from './route.js';

// Only the last plan that was asked for is kept.
let asked = {};

const identity = (run) => `${run.uid} ${run.status.plan?.id}`;
const askedOf = (run) => (asked.identity === identity(run) ? asked : {});

export const wholeOf = (run) => askedOf(run).text;
export const canBeWhole = (run) => Boolean(run.status.planCut?.whole);

async function ask(run) {
  const mine = (asked = { identity: identity(run), loading: true });
  go({ tab: 'plan' });
  try {
    mine.text = await wholePlan(run);
  } catch (error) {
    mine.problem = error.message;
  }
  mine.loading = false;
  go({});
}

// `cut` is the server's word on what the text lacks.
export function cutNotice(run, cut) {
  const { loading, problem } = askedOf(run);
  const advice = run.approvable ? 'its middle is cut. Show all of it to approve it' : 'its middle is cut';
  return h('p', { class: 'note failing', id: 'cut' },
    h('span', {}, `This is not the whole plan: ${canBeWhole(run) ? advice : cut}.`, problem && ` It could not be read: ${problem}`),
    canBeWhole(run) && h('button', { id: 'show-whole', 'data-key': 'show-whole', 'data-run': identity(run), disabled: Boolean(loading), onclick: () => ask(run) },
      loading ? 'Loading…' : `Show all ${(run.status.planCut.bytes / 2 ** 20).toFixed(1)} MiB`));
}
