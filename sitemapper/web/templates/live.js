// Keeping a scan's progress and the lists of scans up to date.

const MAX_PAUSE = 3000;

/** Call `update` again and again. `onSilence` is called once the server has failed a few times. */
function keepUpdating(update, pause, onSilence) {
  let failures = 0;
  async function step() {
    try {
      await update();
      failures = 0;
    } catch {
      if (++failures > 2) onSilence();
    }
    setTimeout(step, Math.min(pause * (failures + 1), MAX_PAUSE));
  }
  step();
}

const get = (url) => fetch(url, { signal: AbortSignal.timeout(10000) });
const SILENCE = "Sitemapper does not answer. Has it been stopped? Still trying…";

function followProgress(line) {
  const number = (value) => value.toLocaleString("en");
  let isLeaving = false;
  byId("cancel").onsubmit = () => {
    isLeaving = true;
    line.textContent = "Cancelling…";
  };
  async function update() {
    const answer = await get(`${location.pathname}/progress`);
    // The page of a scan that has been deleted says so.
    const { done, counts } = answer.status === 404 ? { done: true } : await answer.json();
    if (isLeaving) return;
    if (done) {
      isLeaving = true;
      location.reload();
    } else if (counts) {
      const pages = `${number(counts.pages)} ${counts.pages === 1 ? "page" : "pages"}`;
      line.textContent = `${pages} done · ${number(counts.queued)} queued · ${number(counts.bad)} bad`;
      const bar = document.querySelector("progress");
      if (counts.pages) Object.assign(bar, { max: counts.pages + counts.queued, value: counts.pages });
    } else line.textContent = "Waiting for another scan to finish…";
  }
  keepUpdating(update, 300, () => (line.textContent = SILENCE));
}

function followLists(lists) {
  let shown = "";
  async function update() {
    if (document.hidden) return;
    const answer = await get(lists.dataset.source);
    const html = answer.ok ? await answer.text() : shown;
    if (html === shown) return;
    const fresh = new DOMParser().parseFromString((shown = html), "text/html");
    showLocalTimes(fresh);
    updateChildren(lists, fresh.getElementById("overview") ?? fresh.body);
  }
  const saySilence = () => {
    shown = "";
    lists.querySelectorAll("[data-running]").forEach((each) => (each.textContent = SILENCE));
  };
  keepUpdating(update, 1000, saySilence);
}

/** Replace only the sections and rows that differ, so that a link under the pointer or in focus stays. */
function updateChildren(old, fresh) {
  const [olds, freshes] = [[...old.children], [...fresh.children]];
  if (olds.length !== freshes.length) return old.replaceChildren(...fresh.childNodes);
  olds.forEach((each, at) => {
    if (each.isEqualNode(freshes[at])) return;
    if (each.matches("section, ul, li") && each.cloneNode().isEqualNode(freshes[at].cloneNode()))
      updateChildren(each, freshes[at]);
    else each.replaceWith(freshes[at]);
  });
}

if (byId("cancel")) followProgress(byId("counts"));
if (byId("overview")) followLists(byId("overview"));
