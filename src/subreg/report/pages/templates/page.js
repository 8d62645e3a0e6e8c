"use strict";

// Whatever comes from the data goes into the page as text, never as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const words = (input) => input.value.normalize("NFC").split(/\s+/).filter(Boolean);
const number = (value) => value.toLocaleString("en");

for (const input of document.querySelectorAll("[data-filters]")) {
  input.addEventListener("input", () => {
    const wanted = words(input).join(" ").toLowerCase();
    for (const row of document.querySelectorAll(input.dataset.filters)) {
      row.hidden = !row.textContent.toLowerCase().includes(wanted);
    }
  });
}

// A tier is [symbols, constraints, name?], and a constraint is [ban, symbols, evidence?]; a symbol
// is its place in `listing.symbols`. The evidence is a table with remarks, 0 if it was left out, or
// absent if no item bears on it. Only a few hundred constraints at a time become elements.
function showListing(listing) {
  const STEP = 400;
  const [factorInput, tierInput, count, view, more] = ["factor", "tier", "count", "tiers", "more"]
    .map((id) => document.getElementById(id));
  const places = new Map([listing.symbols, listing.written].flatMap((all) => all.map((s, n) => [s, n])));
  const total = listing.tiers.reduce((sum, tier) => sum + tier[1].length, 0);
  let found, shown;

  function evidenceOf(ban, evidence) {
    const panel = element("div", "evidence");
    if (evidence === 0) {
      panel.append(element("p", "cut", "Its evidence is not on this page. The command subreg explain gives it."));
    } else if (!evidence) {
      const why = `No training item shows ${ban.slice(1)} on this tier.`;
      panel.append(element("p", "", listing.learned ? why : "A typed grammar keeps no evidence."));
    } else {
      const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
      const rows = evidence.rows.map((cells) => row("td", cells));
      if (evidence.members) panel.append(element("p", "", `${ban}: ${evidence.members}`));
      if (rows.length) panel.append(element("table", "", row("th", evidence.header), ...rows));
      if (evidence.text) panel.append(element("p", "", evidence.text));
    }
    return panel;
  }

  function banButton([ban, , evidence]) {
    const button = element("button", "ban", ban);
    if (evidence?.figures) button.append(element("small", "", evidence.figures));
    button.ariaExpanded = "false";
    button.addEventListener("click", () => {
      const opening = button.ariaExpanded === "false";
      button.parentNode.querySelector(".evidence")?.remove();
      for (const other of button.parentNode.children) other.ariaExpanded = "false";
      button.ariaExpanded = String(opening);
      if (opening) button.after(evidenceOf(ban, evidence));
    });
    return button;
  }

  function showMore() {
    const end = Math.min(shown + STEP, found.length);
    for (; shown < end; shown++) {
      const [tier, constraint] = found[shown];
      if (tier !== found[shown - 1]?.[0]) {
        const members = `{${tier[0].map((n) => listing.written[n]).join(" ")}}`;
        const title = tier[2] ? [tier[2], element("small", "", members)] : [members];
        view.append(element("div", "tier", element("h3", "", ...title), element("div", "bans")));
      }
      view.lastChild.lastChild.append(banButton(constraint));
    }
    more.hidden = shown === found.length;
    more.textContent = `Show more (${number(found.length - shown)} left)`;
  }

  function search() {
    const inFactor = words(factorInput), onTier = words(tierInput);
    const start = inFactor.join(" ");
    // *a finds *a b, but not *aː b.
    const fits = start.startsWith("*") && !places.has(inFactor[0])
      ? ([ban]) => ban.startsWith(start) && (start === "*" || " [".includes(ban[start.length] ?? " "))
      : ([ban, symbols]) => inFactor.every((word) =>
        places.has(word) ? symbols.includes(places.get(word)) : ban.includes(word));
    found = listing.tiers
      .filter(([symbols]) => onTier.every((word) => symbols.includes(places.get(word))))
      .flatMap((tier) => tier[1].filter(fits).map((constraint) => [tier, constraint]));
    const unknown = onTier.find((word) => !places.has(word));
    count.value = unknown
      ? `The alphabet has no ${unknown}. Put spaces between symbols.`
      : `${number(found.length)} of the ${number(total)} on this page`;
    shown = 0;
    view.replaceChildren();
    showMore();
  }

  factorInput.addEventListener("input", search);
  tierInput.addEventListener("input", search);
  more.addEventListener("click", showMore);
  search();
}

const listing = document.getElementById("listing");
if (listing) showListing(JSON.parse(listing.textContent));
