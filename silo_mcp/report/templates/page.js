"use strict";
const POLL_MS = 700;
const byId = (id) => document.getElementById(id);

// A link into the page opens what it points at, and takes the keyboard there.
function reveal(hash) {
  const target = byId(hash.slice(1));
  if (!target) return;
  for (let node = target.closest("details"); node; node = node.parentElement.closest("details")) node.open = true;
  target.scrollIntoView();
  (target.querySelector("summary") ?? target).focus({ preventScroll: true });
}
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link) setTimeout(reveal, 0, link.hash);
});
reveal(location.hash);

document.addEventListener("change", ({ target }) => {
  if (target.matches(".only-notable")) target.closest("section").classList.toggle("notable", target.checked);
});

async function ask(url) {
  const reply = await fetch(url).catch(() => null);
  byId("offline").hidden = Boolean(reply?.ok);
  return reply?.ok ? reply : null;
}

// In a long run, a step's content is fetched when it is first opened.
document.addEventListener("toggle", async ({ target }) => {
  if (!target.open || !target.dataset.body || target.querySelector(".body")) return;
  const html = await (await ask(target.dataset.body))?.text();
  if (html && !target.querySelector(".body")) target.insertAdjacentHTML("beforeend", html);
}, true);

const shown = {};
function update({ regions = {}, steps }) {
  const focused = document.activeElement.id;
  for (const [id, html] of Object.entries(regions)) {
    if (shown[id] !== html) byId(id).innerHTML = shown[id] = html;
  }
  if (steps) byId("steps").insertAdjacentHTML("beforeend", steps);
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

async function follow(url) {
  while (url) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const news = document.hidden ? null : await (await ask(url))?.json();
    if (!news) continue;
    if (news.reload) return location.reload();
    update(news);
    if ("poll" in news) url = news.poll;
  }
}
follow(document.body.dataset.poll);

// Last, as a sandboxed frame refuses storage and the rest must still work there.
const root = document.documentElement;
if (sessionStorage.theme) root.dataset.theme = sessionStorage.theme;
byId("theme").addEventListener("click", () => {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  sessionStorage.theme = root.dataset.theme = dark ? "light" : "dark";
});
