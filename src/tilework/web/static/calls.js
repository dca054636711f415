// Asking the server, and keeping the state in the address.

export async function call(name, request, signal) {
  try {
    const response = await fetch(`_api/${name}`, { method: "POST", body: JSON.stringify(request), signal });
    return await response.json();
  } catch {
    return { error: "the server does not answer; start it again with: tilework serve" };
  }
}

const channels = new Set();

/** One question at a time. A new one drops the old, which stops its worker. */
export class Channel {
  constructor(name, waiting = null) {
    Object.assign(this, { name, waiting });
    channels.add(this);
  }

  async ask(request, show) {
    const key = JSON.stringify(request);
    if (key === this.key) return;
    this.stop();
    const controller = new AbortController();
    Object.assign(this, { key, controller });
    this.waiting?.classList.add("busy");
    const reply = await call(this.name, request, controller.signal);
    if (controller.signal.aborted) return;
    this.waiting?.classList.remove("busy");
    show(reply);
  }

  stop() {
    this.controller?.abort();
    this.waiting?.classList.remove("busy");
    this.key = null;
  }
}

let timer;

export function leaveView() {
  clearTimeout(timer);
  for (const channel of channels) channel.stop();
}

/** Browsers limit how often the address may change, so it follows a moment later. */
export function remember(view, state) {
  const pairs = Object.entries(state).filter(([, value]) => value !== "");
  const query = new URLSearchParams(pairs).toString().replace(/%2F|%2C|%3A/g, decodeURIComponent);
  document.querySelector(`nav [data-view="${view}"]`).hash = `${view}?${query}`;
  clearTimeout(timer);
  timer = setTimeout(() => isShown(view) && history.replaceState(null, "", `#${view}?${query}`), 120);
}

const isShown = (view) => !document.getElementById(view).hidden;
