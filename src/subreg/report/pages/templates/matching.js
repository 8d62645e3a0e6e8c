
// Which tiers and constraints a search finds. `constraints.js` describes the listing.
function matcher(listing) {
  const places = new Map([listing.symbols, listing.written].flatMap((all) => all.map((s, n) => [s, n])));
  const EDGES = ["⋊", "⋉", "#"], SIGNS = ["◁", "Y", "↔", "…"];
  const tokens = (text) => text.split(/[\s[\]{},/_*¬]+/);
  const squeezed = (text) => text.replace(/\s/g, "");

  const { inOwnCase, hasText, lookAlike } = spellings(listing);

  // Whatever is no symbol loses the braces and commas that a set is written with.
  const wordsOf = (text) => text.normalize("NFC").split(/\s+/)
    .map((word) => (places.has(word) ? word : word.replace(/^[{,]+|[},]+$/g, ""))).filter(Boolean);
  const featuresOf = (word) => (listing.mark ? word.split(listing.mark).filter(Boolean) : [word]);
  const attribute = (feature) => feature.replace(/=.*/, "=");
  const names = (has, feature) => has.includes(feature) || has.includes(attribute(feature));

  // Whether a symbol, or a label with these features, can stand in a position.
  function holds(position, word) {
    if (position < 0) return EDGES.includes(word) && !places.has(word);
    const members = listing.classes[position];
    if (!listing.features) return members.includes(places.get(word));
    if (EDGES.includes(word)) return false;
    const features = featuresOf(word), attributes = features.map(attribute);
    return members.some(([has, lacks]) => !lacks.some((f) => features.includes(f)) && (
      features.every((f) => names(has, f)) || has.every((f) => features.includes(f) || attributes.includes(f))));
  }

  function mentions([ban, factors], word) {
    const positions = factors.flat();
    if (places.has(word)) {
      return positions.some((at) => holds(at, word)) || (listing.contexts && tokens(ban).includes(word));
    }
    if (hasText(ban, word) || (listing.features && featuresOf(word).length > 1 && positions.some((at) => holds(at, word)))) return true;
    return positions.some((at) => (at < 0 ? holds(at, word) : listing.features && listing.classes[at].some(([has]) => names(has, word))));
  }

  // Whether the factor begins with the words, or is a part of them.
  function bans(factor, words) {
    const from = (start) => factor.every((at, n) => start + n >= words.length || holds(at, words[start + n]));
    if (words.length <= factor.length) return from(0);
    return words.some((_, start) => start + factor.length <= words.length && from(start));
  }

  function byFactor(text) {
    const all = wordsOf(text);
    if (!text.startsWith("*") || places.has(all[0])) return (entry) => all.every((word) => mentions(entry, word));
    const parts = wordsOf(text.slice(1)), isSign = (word) => SIGNS.includes(word) && !places.has(word);
    const words = parts.filter((word) => !isSign(word)), signs = parts.filter(isSign);
    // Plain symbols go by members, so that *a does not find *aː b. Names of classes go by their text.
    const asText = !words.every((word) => places.has(word)), start = squeezed(text);
    return ([ban, factors]) => (asText && squeezed(ban).startsWith(start)) || (
      signs.every((sign) => ban.includes(sign) || (sign === "◁" && !listing.trees))
      && factors.some((factor) => bans(factor, words)));
  }

  function byTier(text) {
    const words = wordsOf(text), anyName = (word) => word.replace(/^\[(?=.)(?!\])|(?<!\[)\]$/g, "");
    return ([members, name]) => members < 0 || words.every((word) => holds(members, word)
      || (!places.has(word) && hasText(name, anyName(word))));
  }

  // The factors that a search for just two symbols asks about. A * fixes their order.
  function pairsIn(text) {
    const parts = wordsOf(text.replace(/^\*/, "")), words = parts.filter((word) => places.has(word));
    const signs = parts.filter((word) => !places.has(word));
    if (listing.contexts || words.length !== 2 || !signs.every((sign) => listing.trees && ["◁", "Y"].includes(sign))) return [];
    const [a, b] = words.map((word) => places.get(word));
    const orders = text.startsWith("*") || a === b ? [[a, b]] : [[a, b], [b, a]];
    return orders.flatMap(([left, right]) => (signs.length ? signs : listing.trees ? ["◁", "Y"] : ["◁"]).map((sign) => {
      const written = [listing.written[left], ...(listing.trees ? [sign] : []), listing.written[right]].join(" ");
      const inOrder = [listing.symbols[left], listing.symbols[right]];
      const fits = ([ban, factors]) => (!listing.trees || ban.includes(` ${sign} `) || factors[0].length === 1)
        && factors.some((factor) => bans(factor, inOrder));
      return { left, right, sign, text: written, fits };
    }));
  }

  // A constraint may be pasted whole, with its tier.
  return (factorText, tierText) => {
    const typed = factorText.normalize("NFC").trim(), pasted = typed.match(/^(.*) on ([[{].*[\]}])(.*)$/);
    const [factor, tier] = (pasted ? [pasted[1] + pasted[3], `${pasted[2]} ${tierText}`] : [typed, tierText]).map(inOwnCase);
    const [inFactor, onTier] = [factor.replace(/^\*/, ""), tier].map(wordsOf);
    const symbolsOf = (words) => words.filter((word) => places.has(word)).map((word) => places.get(word));
    const isUnknown = (word) => !listing.features && !places.has(word) && !/^[+-]|[[\]/⋊⋉#◁↔…]|^Y$/.test(word);
    return {
      fitsFactor: byFactor(factor),
      fitsTier: byTier(tier),
      inFactor: symbolsOf(inFactor),
      onTier: symbolsOf(onTier),
      starred: factor.startsWith("*"),
      hasTier: onTier.length > 0,
      pairs: pairsIn(factor),
      unknown: [...inFactor, ...onTier].filter(isUnknown).map((word) => ({ word, meant: lookAlike(word) })),
    };
  };
}
