
// A section of the listing is [title, tiers], a tier is [class, name, constraints], and a
// constraint is [ban, factors, details?]. A factor is a list of classes. A class is its place in
// `listing.classes`, or -1 for an edge or any tier; it holds places in `listing.symbols` or, in a grammar of
// features, pairs of what a label has and lacks. The `card` of the details is a table of evidence,
// 0 if that was left out, or absent if no item bears on the constraint. Its `total` is how many
// exceptions there are, if it lacks some. `listing.counts` has, for each sign of a relation and each
// pair of its `symbols`, how many constraints the whole grammar has; -1 - n stands for at least n.
function showListing(listing) {
  // Only so many constraints at a time become elements.
  const STEP = 400;
  const [factorInput, tierInput, count, view, more, chart] = ["factor", "tier", "count", "tiers", "more", "chart"]
    .map((id) => document.getElementById(id));
  const all = listing.sections.flatMap(([section, tiers]) =>
    tiers.flatMap((tier) => tier[2].map((entry) => ({ section, tier, entry }))));
  const heaviest = all.reduce((most, { entry }) => Math.max(most, entry[2]?.weight ?? 0), 0);
  const query = matcher(listing);
  let found, shown;

  // A browser would break a line between the minus and the name of -continuant.
  const whole = (text) => text.split(/(\s+|(?<=\])(?=\[))/).map((word) => (word.includes("-") ? element("span", "whole", word) : word));
  const shellWord = (text) => (/^[\p{L}\p{M}\p{N}_.:=+-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
  const command = (name, ...words) => element("code", "", ["subreg", name, ...[listing.source.replace(/^-/, "./-"), ...words].map(shellWord)].join(" "));
  const membersOf = (tier) => `{${listing.classes[tier[0]].map((n) => listing.written[n]).join(" ")}}`;

  function evidenceOf(tier, [ban, , { gloss, card, rank } = {}]) {
    const panel = element("div", "evidence"), say = (...parts) => panel.append(element("p", "", ...parts));
    if (gloss) say(...whole(`${ban}: ${gloss}`));
    if (card === 0) {
      say("Its evidence is not on this page. This gives it: ", command("explain", rank ? String(rank) : `${ban} on ${membersOf(tier)}`));
    } else if (card) {
      const filled = card.header.map((_, column) => card.rows.some((cells) => cells[column]));
      const row = (tag, cells) => element("tr", "", ...cells.filter((_, n) => filled[n]).map((cell) => element(tag, "", cell)));
      const rows = card.rows.map((cells) => row("td", cells));
      if (rows.length) panel.append(element("div", "wide", element("table", "", row("th", card.header), ...rows)));
      if (card.total) say(`${card.text} This gives all ${number(card.total)}: `, command("explain", String(rank), "--limit", String(card.total)));
      else if (card.text) say(card.text);
    } else if (listing.learned) {
      say(rank ? "It has no exceptions." : "No training item violates it.");
    } else {
      say("A typed grammar keeps no evidence.");
    }
    return panel;
  }

  function banButton(tier, entry) {
    const [ban, , { rank, figures, weight } = {}] = entry;
    const button = element("button", "ban", ...(rank ? [element("span", "", ...whole(ban))] : whole(ban)));
    if (rank) {
      button.append(element("small", "", `no. ${rank}: ${figures}`));
      button.style.setProperty("--share", Math.max(weight ?? 0, 0) / (heaviest || 1));
    }
    button.ariaExpanded = "false";
    button.addEventListener("click", () => {
      const opening = button.ariaExpanded === "false";
      button.parentNode.querySelector(".evidence")?.remove();
      for (const other of button.parentNode.children) other.ariaExpanded = "false";
      button.ariaExpanded = String(opening);
      if (opening) button.after(evidenceOf(tier, entry));
    });
    return button;
  }

  function tierTitle(tier) {
    const name = tier[1] === "[]" ? ["[] (nothing is skipped)"] : whole(tier[1]);
    if (listing.features || listing.contexts || tier[1] === "[]") return name;
    return tier[1] ? [...name, element("small", "", ...whole(membersOf(tier)))] : whole(membersOf(tier));
  }

  function showMore() {
    for (const end = Math.min(shown + STEP, found.length); shown < end; shown++) {
      const { section, tier, entry } = found[shown], before = found[shown - 1];
      if (section && section !== before?.section) view.append(element("h3", "section", section));
      if (tier !== before?.tier) view.append(element("div", "tier", element("h3", "", ...tierTitle(tier)), element("div", "bans")));
      view.lastChild.lastChild.append(banButton(tier, entry));
    }
    more.hidden = shown === found.length;
    more.textContent = `Show more (${number(found.length - shown)} left)`;
  }

  // How many constraints the whole grammar has on a pair; undefined if the page does not know.
  function inGrammar({ left, right, sign }) {
    const { symbols, tiers } = listing.counts ?? { symbols: [] };
    const [row, column] = [left, right].map((symbol) => symbols.indexOf(symbol));
    if (row < 0 || column < 0) return undefined;
    const total = tiers[sign][row * symbols.length + column];
    return total < 0 ? { total: -1 - total, exact: false } : { total, exact: true };
  }

  // For two symbols: which of their orders is not banned, and how many constraints the page lacks.
  function aboutPairs(pairs) {
    const sentences = [], cutOff = [];
    for (const pair of pairs) {
      const onPage = all.filter(({ entry }) => pair.fits(entry)).length;
      const { total, exact } = listing.cut ? inGrammar(pair) ?? {} : { total: onPage, exact: true };
      if (exact && total === 0) sentences.push(`${pair.text} is not banned.`);
      else if (!exact || total > onPage) {
        const past = total - onPage;
        sentences.push(past > 0 ? `${pair.text} has ${exact ? "" : "at least "}${number(past)}${onPage ? " more" : ""} past the cut.` : `${pair.text} may have more past the cut.`);
        cutOff.push("--factor", pair.text);
      } else if (listing.cut) sentences.push(`${pair.text} has none past the cut.`);
    }
    return [sentences.join(" "), ...(cutOff.length ? [" This lists them, with those that are here: ", command("show", ...cutOff, "--all")] : [])];
  }

  // A * also finds the bans on a part of what follows it, so then any one of its symbols will do.
  function aboutCut({ inFactor, onTier, starred }, pairs) {
    const singles = listing.contexts ? [] : starred ? inFactor : inFactor.slice(0, 1);
    const factors = pairs.length ? pairs.map((pair) => pair.text) : singles.map((n) => listing.written[n]);
    const symbols = new Set([...(pairs.length ? [] : inFactor.slice(singles.length)), ...onTier]);
    const options = [...factors.map((text) => ["--factor", text]), ...[...symbols].map((n) => ["--symbol", listing.symbols[n]])];
    return ["More may lie past the cut. They are among what this lists: ", command("show", ...options.flat(), "--all")];
  }

  function aboutUnknown({ word, meant }) {
    if (!meant) return [`The alphabet has no ${word}.`];
    const offer = element("button", "", `Search for ${meant}`);
    offer.addEventListener("click", () => {
      for (const input of [factorInput, tierInput]) {
        input.value = input.value.normalize("NFC").replace(/[^\s*{},]+/g, (typed) => (typed === word ? meant : typed));
      }
      search();
      factorInput.focus();
    });
    const point = (c) => `U+${c.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
    const withPoints = (text) => `${text} (${[...text].map(point).join(" ")})`;
    return [meant.includes(" ") ? `The alphabet has no ${word}. Put spaces between symbols. `
      : `The alphabet has no ${withPoints(word)}, but has ${withPoints(meant)}. `, offer];
  }

  function search() {
    const asked = query(factorInput.value, tierInput.value), { fitsFactor, fitsTier, unknown } = asked;
    // Unless they were counted, those past the cut may be wider, and have the two symbols apart.
    const pairs = !listing.cut || listing.counts || asked.starred ? asked.pairs : [];
    const tiers = new Set(listing.sections.flatMap(([, listed]) => listed.filter(fitsTier)));
    found = all.filter(({ tier, entry }) => tiers.has(tier) && fitsFactor(entry));
    count.replaceChildren(`${number(found.length)} of the ${number(all.length)} on this page. `);
    // A letter that is no symbol may still be found in the name of a class.
    const missed = unknown.find(({ meant }) => !found.length || (meant && !meant.includes(" ")));
    if (missed) {
      count.append(...aboutUnknown(missed));
    } else if (pairs.length && !asked.hasTier && !listing.ranked) {
      count.append(...aboutPairs(pairs));
    } else if (listing.cut && (factorInput.value + tierInput.value).trim()) {
      count.append(...aboutCut(asked, pairs));
    }
    shown = 0;
    view.replaceChildren();
    showMore();
  }

  // For each pair of charted symbols, how far apart it is banned: 1 side by side, 2 on a tier, 3 anywhere.
  function reaches() {
    const charted = new Set(listing.charted), reach = new Map();
    const members = listing.classes.map((symbols) => symbols.filter((n) => charted.has(n)));
    for (const { tier, entry: [ban, factors] } of all) {
      const size = listing.classes[tier[0]].length;
      for (const [left, right] of factors.filter((factor) => factor.length === 2 && !factor.includes(-1))) {
        for (const a of members[left]) for (const b of members[right]) {
          const distance = ban.includes(" … ") || size === (a === b ? 1 : 2) ? 3 : size < listing.symbols.length ? 2 : 1;
          reach.set(`${a} ${b}`, Math.max(distance, reach.get(`${a} ${b}`) ?? 0));
        }
      }
    }
    return reach;
  }

  function showChart() {
    const reach = reaches(), heading = (n) => element("th", "", listing.written[n]);
    const cell = (a, b) => {
      if (!reach.has(`${a} ${b}`)) return element("td");
      const button = element("button", `reach-${reach.get(`${a} ${b}`)}`);
      button.title = `*${listing.written[a]} ${listing.written[b]}`;
      button.tabIndex = -1;
      button.addEventListener("click", () => {
        [factorInput.value, tierInput.value] = [button.title, ""];
        search();
        factorInput.scrollIntoView();
      });
      return element("td", "", button);
    };
    chart.replaceChildren(
      element("tr", "", element("th"), ...listing.charted.map(heading)),
      ...listing.charted.map((a) => element("tr", "", heading(a), ...listing.charted.map((b) => cell(a, b)))));
    chart.querySelector("button")?.setAttribute("tabindex", "0");
  }

  // The chart is one stop for the Tab key: the square that last had the focus.
  function keepTabStop({ target }) {
    chart.querySelector('[tabindex="0"]').tabIndex = -1;
    target.tabIndex = 0;
  }

  // Left and right go through all squares as one reads; up and down keep to a column.
  function moveInChart(event) {
    const squares = [...chart.querySelectorAll("button")], from = event.target;
    const column = squares.filter((square) => square.parentNode.cellIndex === from.parentNode.cellIndex);
    const beside = (line, step) => line[line.indexOf(from) + step] ?? from;
    const next = {
      ArrowLeft: beside(squares, -1), ArrowRight: beside(squares, 1),
      ArrowUp: beside(column, -1), ArrowDown: beside(column, 1),
      Home: squares[0], End: squares.at(-1),
    }[event.key];
    if (!next || event.altKey || event.metaKey) return;
    event.preventDefault();
    next.focus();
  }

  factorInput.addEventListener("input", search);
  tierInput.addEventListener("input", search);
  more.addEventListener("click", showMore);
  chart?.addEventListener("focusin", keepTabStop);
  chart?.addEventListener("keydown", moveInChart);
  chart?.closest("details").addEventListener("toggle", showChart);
  if (chart?.closest("details").open) showChart();
  search();
}

const listing = document.getElementById("listing");
if (listing) showListing(JSON.parse(listing.textContent));
