
// How a listing spells what was typed in another letter case, or with letters that look alike.
function spellings(listing) {
  const NAME = /[^\s[\]{},*¬|]+/g;
  const grouped = (texts, keyOf) => new Map(texts.toReversed().map((text) => [keyOf(text), text]));
  const lower = (text) => text.toLowerCase();
  const texts = listing.sections.flatMap(([, tiers]) => tiers.flatMap(([, name, entries]) => [name, ...entries.map(([ban]) => ban)]));
  const features = listing.features ? listing.classes.flat(3) : [];
  const attributes = features.map((feature) => feature.replace(/=.*/, "="));
  const names = new Set([...listing.symbols, ...listing.written, ...features, ...attributes, ...texts.join(" ").match(NAME) ?? []]);
  const byLower = grouped([...names], lower);

  // Letter case counts only where it tells two names apart, as it does DET and det.
  const known = (name) => (names.has(name) ? name : byLower.get(lower(name)));
  const inOwnCase = (text) => text.normalize("NFC").replace(/\S+/g, (word) => (names.has(word) ? word
    : word.replace(NAME, (name) => known(name) ?? name.replace(/^.+=/, (attribute) => known(attribute) ?? attribute))));
  const hasText = (text, word) => text.includes(word) || (!names.has(word) && lower(text).includes(lower(word)));

  const plain = (text) => [...text.normalize("NFD")].map((c) => listing.respellings[c] ?? c).join("");
  const byPlain = grouped(listing.symbols, plain);

  // The symbol that is the same sound; or else the longest symbols that spell the word, with spaces.
  function lookAlike(word) {
    const symbols = [];
    for (let rest = plain(word.slice(0, 100)); rest;) {
      let length = rest.length;
      while (length && !byPlain.has(rest.slice(0, length))) length--;
      if (!length) return undefined;
      symbols.push(byPlain.get(rest.slice(0, length)));
      rest = rest.slice(length);
    }
    return symbols.join(" ");
  }

  return { inOwnCase, hasText, lookAlike };
}
