
// A section of the listing is [title, tiers], a tier is [class, name, constraints], and a
// constraint is [ban, factors, details?]. A factor is a list of classes. A class is its place in
// `listing.classes`, or -1 for an edge or any tier; it holds places in `listing.symbols` or, in a grammar of
// features, pairs of what a label has and lacks. The `card` of the details is a table of evidence,
// 0 if that was left out, or absent if no item bears on the constraint.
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
  const command = (name, ...words) => element("code", "", ["subreg", name, ...[listing.source, ...words].map(shellWord)].join(" "));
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
      if (card.text) say(card.text);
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

  function search() {
    const { fitsFactor, fitsTier, symbols, unknown } = query(factorInput.value, tierInput.value);
    const tiers = new Set(listing.sections.flatMap(([, listed]) => listed.filter(fitsTier)));
    found = all.filter(({ tier, entry }) => tiers.has(tier) && fitsFactor(entry));
    count.replaceChildren(`${number(found.length)} of the ${number(all.length)} on this page. `);
    if (!found.length && unknown.length) {
      count.append(`The alphabet has no ${unknown[0]}. Put spaces between symbols.`);
    } else if (listing.cut && (factorInput.value + tierInput.value).trim()) {
      count.append("More may lie past the cut. They are among what this lists: ", command("show", ...symbols.map((s) => `--symbol=${s}`), "--all"));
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
  }

  factorInput.addEventListener("input", search);
  tierInput.addEventListener("input", search);
  more.addEventListener("click", showMore);
  chart?.closest("details").addEventListener("toggle", showChart);
  if (chart?.closest("details").open) showChart();
  search();
}

const listing = document.getElementById("listing");
if (listing) showListing(JSON.parse(listing.textContent));
