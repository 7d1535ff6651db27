// Talks to `loam ui`. The session's key is in localStorage which, unlike a cookie, no other port can read.

class Refusal extends Error {}

// Read once, so a page that outlives its server is refused by the next one, and does not mix the rows of both.
let key = localStorage.getItem('session');

async function call(path, options, secret = key) {
  const response = await fetch(`api/${path}`, { ...options, headers: { Authorization: `Bearer ${encodeURIComponent(secret)}` } });
  if (!response.ok) throw new Refusal((await response.text()).trim());
  return response;
}

export async function signIn(token) {
  const response = await call('session', { method: 'POST' }, token);
  key = await response.text();
  localStorage.setItem('session', key);
}

export const act = (action, { namespace, name, uid, status }) =>
  call(action, { method: 'POST', body: JSON.stringify({ namespace, name, uid, plan: status.plan?.id }) });

export const wholePlan = async (run) => (await act('plan', run)).text();

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const parts = chunk.value.split('\n');
    parts[0] = rest + parts[0];
    rest = parts.pop();
    yield* parts;
  }
}

// `loam ui` sends a line every 5 seconds, or up to 12 seconds later while it waits for the cluster.
const patience = 20_000;
const lost = '`loam ui` does not answer, so this page is out of date; start it again, and open its new link';

let version = 0;
let current;

export const stopListening = () => current?.abort();

// Holds the page's one stream open, in place of the one before.
export async function listen(query, onUpdate, onLoss) {
  stopListening();
  const { signal } = (current = new AbortController());
  while (!signal.aborted) {
    const silence = new AbortController();
    const giveUpLater = () => setTimeout(() => silence.abort(), patience);
    let timer = giveUpLater();
    try {
      const path = `stream?${new URLSearchParams({ ...query, since: version })}`;
      for await (const line of lines(await call(path, { signal: AbortSignal.any([signal, silence.signal]) }))) {
        if (signal.aborted) return;
        clearTimeout(timer);
        timer = giveUpLater();
        const update = JSON.parse(line);
        version = update.version;
        onUpdate(update);
      }
    } catch (error) {
      if (error instanceof Refusal && !signal.aborted) return onLoss(error.message);
    } finally {
      clearTimeout(timer);
    }
    if (signal.aborted) return;
    onLoss(lost);
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}
