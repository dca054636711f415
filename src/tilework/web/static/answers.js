// Asking the server. An answer can be had only by naming its question, so none outlives it.

import { $ } from "./dom.js";
import { redraw } from "./state.js";

export const RETRY_MILLISECONDS = 1500;
const SLOW_MILLISECONDS = 700;
const OFFLINE = { error: "the server does not answer; start it again with: tilework serve", offline: true };
const STOPPED = { error: "the work was stopped", stopped: true };

export async function call(name, request, signal) {
  try {
    const response = await fetch(`_api/${name}`, { method: "POST", body: JSON.stringify(request), signal });
    return await response.json();
  } catch {
    return OFFLINE;
  }
}

const running = new Set();
const answers = [];

/** One call at a time. A new one drops the old, which stops its worker. */
export class Task {
  constructor(name, doing) {
    Object.assign(this, { name, doing });
  }

  /** The reply, or null if it is no longer wanted. */
  async run(request) {
    this.drop();
    const job = { doing: this.doing, controller: new AbortController(), ticket: `${Math.random()}`, began: performance.now() };
    running.add((this.job = job));
    const reply = await call(this.name, { ...request, ticket: job.ticket }, job.controller.signal);
    running.delete(job);
    showActivity();
    if (job !== this.job) return null;
    this.job = null;
    return job.controller.signal.aborted ? STOPPED : reply;
  }

  drop() {
    this.job?.controller.abort();
    this.job = null;
  }
}

export class Answer extends Task {
  constructor(name, doing) {
    super(name, doing);
    answers.push(this);
  }

  /** The reply to this request, or null until it has come. The view is drawn again then. */
  to(request, delay = 0) {
    if (JSON.stringify(request) !== this.key) {
      this.hold(request, null);
      if (request) this.timer = setTimeout(() => this.ask(), delay);
    }
    return this.reply;
  }

  /** Take a reply that is known already. */
  hold(request, reply) {
    this.drop();
    clearTimeout(this.timer);
    Object.assign(this, { key: JSON.stringify(request), request, reply });
  }

  async ask() {
    const reply = await this.run(this.request);
    if (!reply) return;
    this.reply = reply;
    if (reply.offline) this.timer = setTimeout(() => this.ask(), RETRY_MILLISECONDS);
    redraw();
    showActivity();
  }
}

export function forgetAnswers() {
  for (const answer of answers) answer.hold(null, null);
}

const slowest = () => [...running].find((job) => performance.now() - job.began > SLOW_MILLISECONDS);
const stopped = () => answers.filter((answer) => answer.reply?.stopped);
let reports = {};

function showActivity() {
  const job = slowest();
  $("activity").hidden = !job && !stopped().length;
  $("stop").hidden = $("progress").hidden = !job;
  $("again").hidden = Boolean(job);
  if (!job) return ($("doing").textContent = "Stopped.");
  const [stage, fraction] = reports[job.ticket] ?? [];
  const seconds = Math.round((performance.now() - job.began) / 1000);
  $("doing").textContent = `${job.doing}${stage ? `: ${stage}` : ""} (${seconds} s)`;
  typeof fraction === "number" ? ($("progress").value = fraction) : $("progress").removeAttribute("value");
}

async function watch() {
  if (slowest()) reports = await call("progress", {});
  showActivity();
  setTimeout(watch, 400);
}

watch();
$("stop").onclick = () => running.forEach((job) => job.controller.abort());
$("again").onclick = () => {
  for (const answer of stopped()) answer.hold(null, null);
  redraw();
  showActivity();
};
