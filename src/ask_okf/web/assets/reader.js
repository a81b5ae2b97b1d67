// The pages work without this script, except that a review link must then be pasted. Evidence is assembled and
// escaped by the server: nothing here builds markup from text.

const byId = (id) => document.getElementById(id);
const form = byId("form");
const MAX_FRAGMENT = 16000;
let latest = 0;

/** Send the form and show the results in place. The fields are kept in the history entry, so that Back works. */
async function send(fields, returningTo) {
  const turn = ++latest;
  const progress = byId("progress");
  progress.textContent = "Working…";
  byId("results").replaceChildren();
  let results, problem = "The service could not be reached. Check your connection, and try again.";
  try {
    const response = await fetch(location.pathname, { method: "POST", body: new URLSearchParams(fields) });
    if (response.status === 401) return signInAgain();
    const text = await response.text();
    if (response.headers.get("Content-Type")?.startsWith("text/plain")) problem = text;
    else results = new DOMParser().parseFromString(text, "text/html").getElementById("results");
  } catch {
    // Said below.
  }
  if (turn !== latest) return;
  progress.textContent = "";
  if (!results) return showProblem(problem);
  if (returningTo === undefined) paintTopFirst(results);
  byId("results").replaceWith(results);
  if (byId("linked")) {
    // After a refusal another link can be pasted, and the address's question must not stand above its evidence.
    if (results.querySelector("[role=alert]")) byId("link-field").hidden = false;
    if (!fields.link.endsWith(location.hash)) byId("linked").hidden = true;
  }
  for (const button of results.querySelectorAll("[data-copy]")) button.hidden = !navigator.clipboard;
  history.replaceState({ fields, scrolled: returningTo ?? 0 }, "");
  results.focus({ preventScroll: true });
  if (returningTo !== undefined) scrollTo(0, returningTo);
  else if (results.getBoundingClientRect().top > innerHeight * 0.7) results.scrollIntoView();
}

/** Passages far below the screen are laid out a frame later. Then all are, for printing, scrolling and copying. */
function paintTopFirst(results) {
  results.classList.add("arriving");
  requestAnimationFrame(() => requestAnimationFrame(() => results.classList.remove("arriving")));
}

function signInAgain() {
  history.replaceState(null, "");
  location.reload();
}

function showProblem(message) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", textContent: message });
  notice.setAttribute("role", "alert");
  byId("results").replaceChildren(notice);
}

function decoded(fragment) {
  try {
    const base64 = decodeURIComponent(fragment).replace(/[\s<>.,;)"'=]/g, "").replaceAll("-", "+").replaceAll("_", "/");
    const link = JSON.parse(new TextDecoder().decode(Uint8Array.from(atob(base64), (each) => each.charCodeAt(0))));
    const whole = ["question", "bundle", "version", "context_id"].every((key) => typeof link[key] === "string");
    return whole && fragment.length <= MAX_FRAGMENT ? link : null;
  } catch {
    return null;
  }
}

/** Put the address's review link in the form, and say what it asks. Nothing is sent. */
function readFragment() {
  const fragment = location.hash.slice(1);
  if (!byId("link")) return;
  const link = decoded(fragment);
  if (link) byId("link").value = location.origin + "/review/#" + decodeURIComponent(fragment);
  if (!byId("linked")) return;
  if (fragment && !link) byId("link").value = "";
  byId("linked-question").textContent = link?.question ?? "";
  byId("linked-bundle").textContent = link ? `${link.bundle}, version ${link.version.slice(0, 12)}` : "";
  byId("linked").hidden = !link;
  byId("link-field").hidden = Boolean(link);
  byId("damaged").hidden = !fragment || Boolean(link);
}

function startForm() {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    byId("damaged")?.toggleAttribute("hidden", true);
    send(Object.fromEntries(new FormData(form)));
  });
  addEventListener("hashchange", () => {
    latest++;
    byId("progress").textContent = "";
    byId("results").replaceChildren();
    readFragment();
  });
  // A link within the page must not replace the review link in the address.
  document.addEventListener("click", (event) => {
    const target = byId(event.target.closest("a[href^='#']")?.hash.slice(1));
    if (!target) return;
    event.preventDefault();
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  });
  document.addEventListener("click", async ({ target }) => {
    if (target.closest("a") && history.state) history.replaceState({ ...history.state, scrolled: scrollY }, "");
    if (!target.dataset.copy) return;
    byId(target.dataset.copy).select();
    await navigator.clipboard.writeText(byId(target.dataset.copy).value);
    target.textContent = "Copied";
  });
  readFragment();
  const { fields, scrolled } = history.state ?? {};
  if (fields && performance.getEntriesByType("navigation")[0]?.type === "back_forward") {
    for (const [name, value] of Object.entries(fields)) if (form.elements[name]) form.elements[name].value = value;
    send(fields, scrolled);
  }
}

async function callTool(name, input) {
  const response = await fetch("/okf/mcp", {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      Accept: "application/json, text/event-stream",
      "MCP-Protocol-Version": "2025-11-25",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input ?? {} } }),
  });
  const { result, error } = await response.json();
  if (result) return result.structuredContent ?? result;
  const text = response.status === 401 ? "The user must sign in again, by reloading this page." : error.message;
  return { isError: true, content: [{ type: "text", text }] };
}

async function registerTools() {
  const response = await fetch("/webmcp.json");
  for (const tool of response.ok ? await response.json() : []) {
    const annotations = { readOnlyHint: true, untrustedContentHint: true };
    document.modelContext.registerTool({ ...tool, annotations, execute: (input) => callTool(tool.name, input) });
  }
}

const current = document.querySelector(".outline [aria-current]");
current?.closest("nav").scrollTo(0, current.offsetTop - current.closest("nav").clientHeight / 2);
if (form) startForm();
if (document.modelContext) registerTools();
