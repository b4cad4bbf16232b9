"use strict";
const POLL_MS = 700;
const VERDICT_MS = 2500;
const root = document.documentElement;
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Links and the keyboard

// A link into the page opens what it points at, and takes the keyboard there.
function reveal(hash) {
  const target = byId(hash.slice(1));
  if (!target) return;
  for (let node = target.closest("details"); node; node = node.parentElement.closest("details")) {
    node.open = true;
    node.hidden = false;
  }
  target.scrollIntoView();
  (target.querySelector("summary") ?? target).focus({ preventScroll: true });
}

const linksTo = (href) => all("a[href]").filter((link) => link.getAttribute("href") === href);
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link) return;
  const href = link.getAttribute("href");
  history.replaceState({ href, nth: linksTo(href).indexOf(link) }, "");
  if (href.startsWith("#")) setTimeout(reveal, 0, href);
});

// Back returns the keyboard to the link that was followed.
function comeBack() {
  const link = history.state && linksTo(history.state.href)[history.state.nth];
  if (link) link.focus();
  else reveal(location.hash);
}
addEventListener("popstate", () => setTimeout(comeBack));
addEventListener("pageshow", () => {
  // A form shows what was asked for, not what was typed before leaving.
  for (const form of document.forms) form.reset();
  arrange(document);
  comeBack();
});

// In a run that was cut to fit, a link to what is left out says so.
for (const link of all('a[href^="#"]')) {
  if (byId(link.getAttribute("href").slice(1))) continue;
  link.removeAttribute("href");
  link.title = "Left out of this file";
}

new ResizeObserver(([{ target }]) => root.style.setProperty("--bar", `${target.offsetHeight}px`)).observe(all(".bar")[0]);

// A batch's grid

function arrange(page) {
  const grid = page.getElementById("grid");
  if (!grid) return;
  const [key, code] = [byId("sort").value, byId("diagnosis").value];
  const rows = [...grid.rows].sort((a, b) => a.dataset[key] - b.dataset[key] || a.dataset.place - b.dataset.place);
  if (rows.some((row, place) => row !== grid.rows[place])) grid.append(...rows);
  const isOther = (node) => Boolean(code) && node.dataset.diagnosis !== code;
  for (const cell of all(".cell", grid)) cell.classList.toggle("other", isOther(cell));
  for (const row of rows) row.hidden = Boolean(code) && !row.querySelector(".cell:not(.other)");
  for (const run of all(".embedded", page)) run.hidden = isOther(run);
}
document.addEventListener("change", ({ target }) => target.matches("#sort, #diagnosis") && arrange(document));

// Live updates

// Makes `shown` like `fresh` and touches only what differs, so the selection, the focus and what is open all stay.
function patch(shown, fresh) {
  const wanted = [...fresh.childNodes];
  const ids = new Set(wanted.map((node) => node.id));
  for (const node of [...shown.children]) if (node.id && !ids.has(node.id)) node.remove();
  const named = new Map([...shown.children].map((node) => [node.id, node]));
  let next = shown.firstChild;
  const drop = () => {
    const spare = next;
    next = next.nextSibling;
    spare.remove();
  };
  for (const node of wanted) {
    while (node.nodeType === Node.ELEMENT_NODE && next?.nodeType === Node.TEXT_NODE) drop();
    const old = node.id ? named.get(node.id) : next && !next.id && next.nodeName === node.nodeName ? next : null;
    if (old && old === next) next = next.nextSibling;
    else shown.insertBefore(old ?? node, next);
    if (old && !old.isEqualNode(node)) patchNode(old, node);
  }
  while (next) drop();
}

function patchNode(old, node) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.data = node.data;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) {
    const value = node.getAttribute(name);
    if (name === "open" || old.getAttribute(name) === value) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  if (!node.dataset.body) patch(old, node);
}

// The reply if it is good. Otherwise the bar says what is wrong.
async function ask(url) {
  let trouble = "";
  try {
    const reply = await fetch(url);
    const text = await reply.text();
    if (reply.ok) return { text, moved: reply.redirected && reply.url };
    trouble = parse(text).getElementById("problem")?.textContent ?? `The viewer failed with status ${reply.status}.`;
  } catch {
    trouble = "Viewer not reachable";
  } finally {
    if (byId("trouble").textContent !== trouble) byId("trouble").textContent = trouble;
    byId("trouble").hidden = !trouble;
  }
}

// In a long run, a step's content is fetched when it is first opened.
document.addEventListener("toggle", async ({ target }) => {
  if (!target.open || !target.dataset.body || target.querySelector(".body")) return;
  const reply = await ask(target.dataset.body);
  if (reply && !target.querySelector(".body")) target.insertAdjacentHTML("beforeend", reply.text);
}, true);

// Each of these returns where to ask next.
function takePage(html) {
  const page = parse(html);
  if (byId("grid")) arrange(page);
  for (const part of ["main", "#standing"]) patch(document.querySelector(part), page.querySelector(part));
  document.title = page.title;
  return page.body.dataset.poll;
}

let changedAt = performance.now();
function takeNews({ regions, steps, next, leave, poll }, url) {
  if (regions) {
    for (const [id, html] of Object.entries(regions)) patch(byId(id), parse(`<body>${html}`).body);
    if (steps) byId("steps").insertAdjacentHTML("beforeend", steps);
    const [words, subject] = [...byId("standing").children].map((node) => node.textContent);
    document.title = `${words.toUpperCase()} · ${subject} · silo-mcp`;
    changedAt = performance.now();
  }
  Object.assign(byId("next"), { hidden: !next, href: next ?? "" });
  if (leave && performance.now() - changedAt > VERDICT_MS) return location.replace(next);
  return poll === undefined ? url : poll;
}

async function follow(url) {
  for (let took = 0, last; url; ) {
    // A page that is slow to make is asked for less often.
    await pause(Math.max(POLL_MS, 3 * took));
    const began = performance.now();
    const reply = await ask(url);
    took = performance.now() - began + (document.hidden ? 1000 : 0);
    if (reply?.moved) return location.replace(reply.moved);
    if (reply?.text.startsWith("{")) url = takeNews(JSON.parse(reply.text), url);
    else if (reply?.text && reply.text !== last) url = takePage((last = reply.text));
  }
}
follow(document.body.dataset.poll);

// Last, as a sandboxed frame refuses storage and the rest must still work there.
if (sessionStorage.theme) root.dataset.theme = sessionStorage.theme;
byId("theme").addEventListener("click", () => {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  sessionStorage.theme = root.dataset.theme = dark ? "light" : "dark";
});
