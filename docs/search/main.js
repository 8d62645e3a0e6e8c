// In place of MkDocs's own script, which needs a server, and which hands what is typed to Lunr's
// query language, where the signs in --features and stress:latin are operators.
"use strict";

async function startSearch(input, results) {
  const load = (name) => new Promise((onload, onerror) => document.head.append(
    Object.assign(document.createElement("script"), { src: `search/${name}`, onload, onerror })));
  await Promise.all(["lunr.js", "search_index.js"].map(load));

  // The entry of a whole page repeats the text of its sections.
  const sections = searchIndex.docs.filter(({ location }) => location.includes("#"));
  lunr.tokenizer.separator = /[^\p{L}\p{M}\p{N}]/u;
  const index = lunr(function () {
    this.field("title", { boost: 5 });
    this.field("text");
    sections.forEach((section, id) => this.add({ id, ...section }));
  });
  const plain = (text) => text.toLowerCase().replace(/\s+/g, " ");
  const texts = sections.map(({ title, text }) => plain(`${title} ${text}`));

  // Sections with the very text come first, which also finds signs such as ⋊; then by Lunr's score.
  function matches(typed) {
    const terms = lunr.tokenizer(typed).filter(lunr.stopWordFilter);
    const scores = new Map(index.query((query) => query.term(terms)).map(({ ref, score }) => [Number(ref), score]));
    return sections
      .map((section, id) => ({ section, verbatim: texts[id].includes(typed), score: scores.get(id) ?? 0 }))
      .filter(({ verbatim, score }) => verbatim || score)
      .sort((a, b) => b.verbatim - a.verbatim || b.score - a.score);
  }

  function article({ location, title, text }, typed) {
    const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const start = Math.max(text.toLowerCase().indexOf(typed) - 60, 0), heading = element("h3"), made = element("article");
    heading.append(element("a", { href: location, textContent: title }));
    made.append(heading, element("p", { textContent: `${start ? "…" : ""}${text.slice(start, start + 200)}` }));
    return made;
  }

  function show() {
    const typed = plain(input.value).trim(), found = typed ? matches(typed) : [];
    results.replaceChildren(...found.map(({ section }) => article(section, typed)));
    if (typed && !found.length) results.append(results.dataset.noResultsText);
  }

  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  input.addEventListener("input", show);
  show();
}

const searchResults = document.getElementById("mkdocs-search-results");
if (searchResults) startSearch(document.getElementById("mkdocs-search-query"), searchResults);
