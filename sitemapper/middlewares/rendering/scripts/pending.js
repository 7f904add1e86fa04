// What a page's scripts are still waiting for, and moving its clock on when that is only time.

// A page may give these names to things of its own.
const { Element, Map, Math, Node, PointerEvent, Promise, Set, String, getComputedStyle } = window;

// A timer for longer than this is not waited for, and the clock is moved on by no more at a time.
const HORIZON = 5000;
const FRAME = 16;
// A visitor has time to follow a link that is shown for this long, and pauses as long before a step.
const NOTICED = 900;
// A worker's timers and background work cannot be seen, so it gets this long after each message or load.
const WORKER_TIME = 500;
// A page that animates changes in every frame.
const MAX_FRAMES = 3;

const real = Object.fromEntries(
  ["setTimeout", "clearTimeout", "requestAnimationFrame", "requestIdleCallback"].map((name) => [
    name,
    window[name].bind(window),
  ]),
);
const realNow = performance.now.bind(performance);
const timers = new Map();
const frameRequests = new Set();
let lastTimer = 0;
let skipped = 0;
let skippedBefore = 0;
let unfinished = 0;
let hasChanged = false;
let hasWorker = false;
let isClosed = false;

const changes = new MutationObserver(() => (hasChanged = true));
const watch = (root) => changes.observe(root, { childList: true, subtree: true, attributeFilter: ["href"] });
const now = () => realNow() + skipped;
const sleep = (time) => new Promise((wake) => real.setTimeout(wake, time));

/** Replace a method with `around`, which gets the method, `this` and the arguments. */
function wrap(owner, name, around) {
  if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply: around });
}

/** Have `observer` called with the result, `this` and the arguments of each call of a method. */
function observe(owner, name, observer) {
  wrap(owner, name, (method, self, args) => {
    const result = method.apply(self, args);
    observer(result, self, args);
    return result;
  });
}

function waitFor(promise) {
  const finish = () => unfinished--;
  unfinished++;
  promise.then(finish, finish);
}

const waitForWorkers = () => hasWorker && waitFor(sleep(WORKER_TIME));

const firstEvent = (target, ...types) =>
  new Promise((end) => types.forEach((type) => target.addEventListener(type, end)));

function arm(timer) {
  real.clearTimeout(timer.handle);
  timer.handle = real.setTimeout(fire, Math.max(timer.due - now(), 0), timer);
}

function fire(timer) {
  if (isClosed) return;
  if (timer.repeats) {
    timer.due = now() + timer.delay;
    arm(timer);
  } else timers.delete(timer.id);
  timer.run();
}

function replaceTimers() {
  for (const [set, clear, repeats] of [
    ["setTimeout", "clearTimeout", false],
    ["setInterval", "clearInterval", true],
  ]) {
    wrap(window, set, (_, __, [code, time, ...args]) => {
      const run = () => (typeof code === "function" ? code.apply(window, args) : (0, eval)(String(code)));
      const delay = Math.max(time | 0, 0);
      const timer = { id: ++lastTimer, run, delay, repeats, due: now() + delay };
      timers.set(timer.id, timer);
      arm(timer);
      return timer.id;
    });
    wrap(window, clear, (_, __, [id]) => {
      real.clearTimeout(timers.get(+id)?.handle);
      timers.delete(+id);
    });
  }
  wrap(window, "requestAnimationFrame", (_, __, [draw]) => {
    const id = real.requestAnimationFrame(
      (time) => frameRequests.delete(id) && !isClosed && draw(time + skipped),
    );
    frameRequests.add(id);
    return id;
  });
  observe(window, "cancelAnimationFrame", (_, __, [id]) => frameRequests.delete(id));
}

/** Make every clock agree with the timers, as a debounced function compares them. */
function replaceClocks() {
  const realDate = Date.now;
  performance.now = now;
  Date.now = () => realDate() + Math.round(skipped);
  window.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (type, args, target) =>
      Reflect.construct(type, args.length ? args : [realDate() + skipped], target),
  });
  const stamp = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp");
  wrap(stamp, "get", (get, event) => get.call(event) + skipped);
  Object.defineProperty(Event.prototype, "timeStamp", stamp);
}

/** Count the work that the browser does in the background. The crawler counts requests itself. */
function watchBackgroundWork() {
  for (const name of ["compile", "compileStreaming", "instantiate", "instantiateStreaming"])
    observe(WebAssembly, name, waitFor);
  for (const name of ["decrypt", "deriveKey", "digest", "importKey"])
    observe(window.SubtleCrypto?.prototype, name, waitFor);
  for (const name of ["arrayBuffer", "text"]) observe(Blob.prototype, name, waitFor);
  for (const name of ["match", "open", "put"])
    [window.Cache, window.CacheStorage].forEach((type) => observe(type?.prototype, name, waitFor));
  observe(window.scheduler, "postTask", waitFor);
  observe(IDBFactory.prototype, "open", (request) =>
    waitFor(firstEvent(request, "success", "error", "blocked")),
  );
  observe(IDBDatabase.prototype, "transaction", (work) => waitFor(firstEvent(work, "complete", "abort")));
}

function watchWorkers() {
  for (const name of ["Worker", "SharedWorker"].filter((name) => window[name])) {
    window[name] = new Proxy(window[name], {
      construct(...args) {
        const worker = Reflect.construct(...args);
        hasWorker = true;
        waitForWorkers();
        worker.addEventListener("message", waitForWorkers);
        return worker;
      },
    });
  }
  observe(Worker.prototype, "postMessage", waitForWorkers);
  // A port may lead to a worker. Schedulers post empty messages to the page itself.
  observe(MessagePort.prototype, "postMessage", (_, __, [message]) => message == null || waitForWorkers());
}

/** Wait until the page has been drawn and has no task to run. */
function nextFrame() {
  const drawn = new Promise((end) =>
    real.requestAnimationFrame(() => real.requestIdleCallback(end, { timeout: 250 })),
  );
  return Promise.race([drawn, sleep(1000)]);
}

const dueSoon = () => [...timers.values()].filter((timer) => timer.delay <= HORIZON);
const runningAnimations = () =>
  document
    .getAnimations()
    .filter(
      (each) =>
        each.playState === "running" &&
        each.playbackRate &&
        each.effect?.getComputedTiming().endTime <= HORIZON,
    );

function moveClock(time) {
  skipped += time;
  [...timers.values()].sort((a, b) => a.due - b.due).forEach(arm);
}

/** Move the clock on to the next timer. The steps grow, so that a ticking clock costs few of them. */
function skipAhead() {
  const spent = skipped - skippedBefore;
  const dues = dueSoon().map((timer) => timer.due - now());
  const time = Math.max(FRAME, spent / 4, dues.length ? dues.reduce((a, b) => Math.min(a, b)) : spent);
  if (time >= NOTICED) rememberLinks();
  moveClock(time);
  runningAnimations().forEach((each) => each.finish());
}

/** Return "busy", "waiting" if the page waits only for time to pass, or else "done". */
async function poll(maySkip, hasLoaded) {
  if (hasLoaded) waitForWorkers();
  const isDrawing = !maySkip || frameRequests.size || runningAnimations().length;
  if (maySkip) skipAhead();
  await sleep(unfinished ? 3 * FRAME : 0);
  for (let frame = 0; frame < MAX_FRAMES && (hasChanged || (isDrawing && !frame)); frame++) {
    hasChanged = false;
    await nextFrame();
  }
  if (unfinished || document.readyState === "loading") return "busy";
  const isWaiting = dueSoon().length || frameRequests.size || runningAnimations().length;
  return isWaiting && skipped - skippedBefore < HORIZON ? "waiting" : "done";
}

/** Pause as a visitor would before scrolling or pressing, and let the clock be moved on again after that. */
function beginStep() {
  moveClock(NOTICED);
  skippedBefore = skipped;
}
