import { notice } from '../lib/feedback.js';
import { sleep } from '../lib/timing.js';

const PROBE_MILLIS = 1000;
const PROBE_TIMEOUT_MILLIS = 4000;

let outage = null;

/** Says that the service is lost, and resolves once it answers again. */
export function reconnected() {
  outage ??= probe();
  return outage;
}

async function probe() {
  const banner = document.getElementById('connection');
  banner.replaceChildren(
    notice('WARNING', 'The service cannot be reached. What you see may be out of date. Trying again…'),
  );
  document.body.classList.add('offline');
  do {
    await sleep(PROBE_MILLIS);
  } while (!(await answers()));
  banner.replaceChildren();
  document.body.classList.remove('offline');
  outage = null;
}

function answers() {
  return fetch('whoami', { cache: 'no-store', signal: AbortSignal.timeout(PROBE_TIMEOUT_MILLIS) }).then(
    response => response.status < 500,
    () => false,
  );
}
