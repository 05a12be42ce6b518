// The websocket to the server: calls with replies, and topics with their latest news.

const RETRY_MS = 1000;

const calls = new Map();
const topics = new Map();
const latest = new Map();
const unsent = [];
let socket;
let count = 0;

/** Resolves with the result of `prefix.name` on the server. Left uncaught, a failure is shown to the user. */
export function call(name, args = {}) {
  return new Promise((resolve, reject) => {
    if (latest.get("connected") === false) return reject(new Error("the studio's server is not running"));
    calls.set(++count, { resolve, reject });
    const message = { id: count, call: name, args };
    if (!send(message)) unsent.push(message);
  });
}

/** Gives `listener` the latest of a topic, and all that follows. Returns a function that ends this. */
export function watch(topic, listener) {
  if (!topics.has(topic)) {
    topics.set(topic, new Set());
    send({ watch: topic });
  }
  const listeners = topics.get(topic).add(listener);
  if (latest.has(topic)) listener(latest.get(topic));
  return () => {
    if (!listeners.delete(listener) || listeners.size) return;
    topics.delete(topic);
    latest.delete(topic);
    send({ unwatch: topic });
  };
}

/** Publishes within this page alone, as from one view to the others. */
export function announce(topic, data) {
  latest.set(topic, data);
  for (const listener of topics.get(topic) ?? []) listener(data);
}

/** Wraps an async function so that one run is under way at most, and only the latest waits behind it. */
export function latestOnly(work) {
  let waiting = null;
  let isRunning = false;
  return async function run(...args) {
    if (isRunning) return void (waiting = args);
    isRunning = true;
    try {
      await work(...args);
    } finally {
      const next = waiting;
      [isRunning, waiting] = [false, null];
      if (next) run(...next);
    }
  };
}

function send(message) {
  if (socket.readyState !== WebSocket.OPEN) return false;
  socket.send(JSON.stringify(message));
  return true;
}

function receive({ topic, data, id, result, error, conflict }) {
  if (topic !== undefined) return announce(topic, data);
  const { resolve, reject } = calls.get(id);
  calls.delete(id);
  if (error === undefined) resolve(result);
  else reject(Object.assign(new Error(error), { conflict }));
}

/** A link that breaks is tried once more. A new server would have a new token, so there is none to wait for. */
function connect() {
  socket = new WebSocket(new URL("link", location.href.replace(/^http/, "ws")));
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  socket.onopen = () => {
    for (const topic of topics.keys()) send({ watch: topic });
    unsent.splice(0).forEach(send);
    announce("connected", true);
  };
  socket.onclose = () => {
    for (const { reject } of calls.values()) reject(new Error("the studio's server has gone"));
    calls.clear();
    unsent.length = 0;
    if (latest.get("connected")) setTimeout(connect, RETRY_MS);
    announce("connected", false);
  };
}

connect();
