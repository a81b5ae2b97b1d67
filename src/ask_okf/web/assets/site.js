// An exported site's search. The export has worked out every weight, and this adds them up.

const byId = (id) => document.getElementById(id);
const RESULTS_IN_A_FILE = 32;
const SHOWN = 20;
const MAX_WORDS = 24;
const loaded = new Map();
let latest = 0;

async function load(name) {
  if (!loaded.has(name)) {
    const response = await fetch(new URL(`search/${name}.json`, import.meta.url), { cache: "no-cache" });
    if (!response.ok) throw new Error(response.statusText);
    loaded.set(name, await response.json());
  }
  return loaded.get(name);
}

/** As the export read them: with no accents, and without the end of "carer's" or the start of "doesn't". */
function words(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(/\p{M}|['’](?:[smd]|ll|ve|re)\b/gu, "");
  return plain.replace(/\b\p{L}+n['’]t\b/gu, "not").match(/[\p{L}\p{N}]+/gu) ?? [];
}

function shardOf(word) {
  const start = new TextEncoder().encode([...word].slice(0, 2).join(""));
  return Array.from(start, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A word's stem and postings. A form that the guidance never uses is tried without its ending. */
async function lookUp(word, index) {
  if (!index.shards.includes(shardOf(word))) return [];
  const { terms, postings } = await load(`words-${shardOf(word)}`);
  const shortest = /\d/.test(word) ? word.length : Math.max(Math.min(4, word.length), word.length - 3);
  for (let end = word.length; end >= shortest; end--) {
    const start = word.slice(0, end);
    const term = Object.hasOwn(terms, start) ? terms[start] : start;
    if (Object.hasOwn(postings, term)) return [term, postings[term]];
  }
  return [];
}

async function find(query) {
  const index = await load("index");
  const all = [...new Set(words(query))];
  const telling = all.filter((word) => !index.stop.includes(word));
  const sought = (telling.length ? telling : all).slice(0, MAX_WORDS);
  const found = await Promise.all(sought.map((word) => lookUp(word, index)));
  const scores = new Map();
  for (const postings of new Map(found.filter((each) => each.length)).values()) {
    for (let n = 0; n < postings.length; n += 2) scores.set(postings[n], (scores.get(postings[n]) ?? 0) + postings[n + 1]);
  }
  const best = [...scores].sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, SHOWN);
  const results = best.map(async ([n]) => (await load(`results-${Math.floor(n / RESULTS_IN_A_FILE)}`))[n % RESULTS_IN_A_FILE]);
  return { results: await Promise.all(results), total: scores.size, absent: sought.filter((_, n) => !found[n].length) };
}

function card({ label, locator, cautions, excerpt, page }) {
  const copy = byId("result").content.cloneNode(true);
  const levels = label.split(" > ");
  Object.assign(copy.querySelector("a"), { textContent: levels.pop(), href: page });
  copy.querySelector(".trail").textContent = levels.join(" › ");
  copy.querySelector(".excerpt").textContent = excerpt;
  const tag = (textContent) => Object.assign(document.createElement("strong"), { className: "tag warn", textContent });
  copy.querySelector(".quiet").append(locator, ...cautions.flatMap((caution) => [" ", tag(caution)]));
  return copy;
}

function summary({ total, absent }) {
  const count = total === 1 ? "1 passage matches." : `${total.toLocaleString("en")} passages match.`;
  return [
    total ? count : "No passage matches.",
    total > SHOWN ? `These are the best ${SHOWN}.` : "",
    absent.length ? `Not in this guidance: ${absent.join(", ")}.` : "",
  ].join(" ");
}

async function search() {
  const turn = ++latest;
  const query = byId("query").value;
  history.replaceState({ query }, "");
  const found = await find(query).catch(() => null);
  if (turn !== latest) return;
  byId("results").replaceChildren(...(found?.results.map(card) ?? []));
  byId("progress").textContent = found ? summary(found) : "The search could not be loaded. Try again.";
}

byId("progress").textContent = "";
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  search();
});
if (history.state?.query) {
  byId("query").value = history.state.query;
  search();
}
