"use strict";

// Whatever comes from the data goes into the page as text, never as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const number = (value) => value.toLocaleString("en");

// A search for the rows that have each typed word, in either case. Spaces do not count, since a row
// parts symbols and punctuation with them; nor do the brackets that it puts around a fault.
for (const input of document.querySelectorAll("[data-filters]")) {
  const plain = (text) => {
    const lower = text.toLowerCase().replace(/[\s[\]]/g, "");
    return "loose" in input.dataset ? lower.normalize("NFD").replace(/\p{M}/gu, "") : lower.normalize("NFC");
  };
  const rows = [...document.querySelectorAll(input.dataset.filters)];
  const texts = rows.map((row) => plain(row.textContent + (row.dataset.sentence ?? "")));
  input.addEventListener("input", () => {
    const words = ("spaced" in input.dataset ? [input.value] : input.value.split(/\s+/)).map(plain).filter(Boolean);
    const hits = texts.map((text) => words.filter((word) => text.includes(word)).length);
    // A treebank takes some words apart, as French du into de le, so a sentence may lack a few.
    const needed = hits.reduce((most, count) => Math.max(most, count), Math.ceil(0.75 * words.length));
    rows.forEach((row, place) => {
      row.hidden = hits[place] < needed;
      if (words.length && !row.hidden) row.closest("details")?.setAttribute("open", "");
    });
    const found = rows.filter((row) => !row.hidden).length;
    const partly = found && needed < words.length ? `, with ${needed} of your ${words.length} words` : "";
    input.closest("search").querySelector("output").value = `${number(found)} of the ${number(rows.length)} on this page${partly}`;
  });
}

// The nodes to bring into view: those that a red line joins, else those at fault, else unknown ones.
function faultyNodes(picture) {
  const boxes = (selector) => [...picture.querySelectorAll(selector)].map((shape) => shape.getBoundingClientRect());
  const red = boxes('rect[stroke="#b3202c"]'), lines = boxes('path[stroke="#b3202c"]');
  const REACH = 20; // A line starts below the word that a node carries.
  const touches = (a, b) => a.left <= b.right + REACH && b.left <= a.right + REACH && a.top <= b.bottom + REACH && b.top <= a.bottom + REACH;
  const joined = red.filter((box) => lines.some((line) => touches(box, line)));
  return [joined, red, boxes('rect[stroke="#8a5a00"]')].find((nodes) => nodes.length) ?? [];
}

// A picture that is wider than its place is scrolled to the fault, once it has a size. If the nodes
// at fault are too far apart, the last is shown, with as much of the way to the others as fits.
const faults = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    const nodes = faultyNodes(target), view = target.getBoundingClientRect(), MARGIN = 16;
    if (!nodes.length) continue;
    const middle = (Math.min(...nodes.map((node) => node.left)) + Math.max(...nodes.map((node) => node.right))) / 2;
    const last = nodes.at(-1), leeway = Math.max((view.width - last.width) / 2 - MARGIN, 0), own = (last.left + last.right) / 2;
    target.scrollLeft += Math.min(Math.max(middle, own - leeway), own + leeway) - (view.left + view.right) / 2;
  }
});
for (const picture of document.querySelectorAll("article .picture")) faults.observe(picture);
