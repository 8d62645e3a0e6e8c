// What comes from a file or from the server goes into the page as text, never as markup.
"use strict";

const $ = (selector) => document.querySelector(selector);
const token = new URLSearchParams(location.search).get("token");
const asking = $("#asking");
const tab = send("tabs").then((response) => response.json()).then((answer) => answer.tab);
// Steps take turns. Cancel ends the one that runs and those that wait.
let queue = Promise.resolve();
let cancelling = new AbortController();

function element(name, className, ...children) {
  const made = document.createElement(name);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function button(label, onclick, className) {
  return Object.assign(element("button", className, ...[label].flat()), { type: "button", onclick });
}

function address(path, parameters = {}) {
  return `${path}?${new URLSearchParams({ token, ...parameters })}`;
}

async function send(path, request = {}, parameters = {}) {
  const response = await fetch(address(path, parameters), { method: "POST", ...request });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

// Run `work` in its turn, and put what it gives, or why it failed, into the element with this id.
function inTurn(id, work) {
  const { signal } = cancelling;
  queue = queue.then(async () => {
    if (signal.aborted) return;
    const began = Date.now();
    const status = { signal, progress: "Working", notes: [], choices: [] };
    const timer = setInterval(() => {
      $("#progress").textContent = `${Math.round((Date.now() - began) / 1000)} s: ${status.progress}`;
      $("#working").hidden = false;
    }, 400);
    let shown;
    try {
      shown = await work(status);
    } catch (error) {
      shown = [failure(error, signal), ...status.choices.map(choice)];
    }
    clearInterval(timer);
    $("#working").hidden = true;
    const notes = [...new Set(status.notes)].map((note) => element("p", "warning", note));
    // Many notes would push the answer out of sight.
    const folded = notes.length > 3 ? [details(`${notes.length} notes on your data`, ...notes)] : notes;
    $(`#${id}`)?.replaceChildren(...folded, ...shown);
  });
  return queue;
}

function failure(error, signal) {
  if (signal.aborted) return element("p", "warning", "Cancelled.");
  const lost = "The workbench does not answer. Start it again, and open its new address.";
  return element("p", "error", error instanceof TypeError ? lost : error.message);
}

// The server sends a line for each event, and the last has the answer.
async function step(name, form, status) {
  const headers = { "Content-Type": "application/json" };
  const request = { headers, body: JSON.stringify(form), signal: status.signal };
  const response = await send(`tabs/${await tab}/${name}`, request);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let answer;
  for (let rest = "", part; !(part = await reader.read()).done; ) {
    const lines = part.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      status.progress = event.progress ?? status.progress;
      status.choices = event.choices ?? [];
      if (event.note) status.notes.push(event.note);
      if (event.error) throw new Error(event.error);
      answer = event.answer;
    }
  }
  if (!answer) throw new TypeError();
  return answer;
}

function command(text) {
  return element("div", "command", "The same in a terminal:", element("pre", "", text));
}

function details(summary, ...children) {
  return element("details", "", element("summary", "", summary), ...children);
}

// A box that scrolls must be within reach of the keyboard.
function wide(child) {
  return Object.assign(element("div", "wide", child), { tabIndex: 0 });
}

function table({ title, header, rows, notes }) {
  const row = (cells, name) => element("tr", "", ...cells.map((cell) => element(name, "", cell)));
  const grid = element("table", "", row(header, "th"), ...rows.map((cells) => row(cells, "td")));
  return [element("h3", "", title), wide(grid), ...notes.map((n) => element("p", "note symbols", n))];
}

function choice({ label, sample, options }) {
  const choose = async () => {
    for (const [name, value] of Object.entries(options)) asking.elements[name].value = value;
    await preview();
    $("#start").focus({ preventScroll: true });
  };
  return button([label, element("small", "", sample)], choose, "choice");
}

function showFields() {
  const wanted = $("[name=question]:checked").dataset.fields.split(" ");
  for (const label of document.querySelectorAll("[data-field]")) {
    label.hidden = !wanted.includes(label.dataset.field);
  }
  for (const role of ["features", "bad"]) {
    $(`#${role}-upload`).hidden = !wanted.includes(role) || asking.elements[role].value !== "uploaded";
  }
}

function preview() {
  showFields();
  if ($("#reading").hidden) return;
  const form = Object.fromEntries(new FormData(asking));
  return inTurn("preview", async (status) => {
    const answer = await step("preview", form, status);
    const others = Object.assign(element("div"), { id: "others" });
    const otherwise = details("Read it another way", others);
    otherwise.ontoggle = () => others.hasChildNodes() || otherReadings(form);
    return [...answer.advised.map(choice), ...table(answer.table), otherwise, command(answer.command)];
  });
}

function otherReadings(form) {
  inTurn("others", async (status) => {
    const { choices } = await step("others", form, status);
    return choices.length ? choices.map(choice) : [element("p", "note", "There is no other simple reading.")];
  });
}

// Options of reading are about one file, so new data starts without them.
function useData(name, question, options) {
  asking.reset();
  asking.elements.question.value = question;
  for (const [option, value] of Object.entries(options)) asking.elements[option].value = value;
  $("#reading").hidden = false;
  $("#answer").hidden = $("#result").hidden = true;
  preview().then(() => $("#reading").scrollIntoView({ block: "nearest" }));
  return [element("p", "", "Your data is ", element("strong", "", name), ".")];
}

function likelyQuestion(name) {
  const suits = (radio) => radio.dataset.suffixes.split(" ").some((s) => s && name.toLowerCase().includes(s));
  const radios = [$("[name=question]:checked"), ...asking.elements.question];
  return (radios.find(suits) ?? radios[0]).value;
}

function upload(role, files) {
  if (!files.length) return;
  inTurn(role === "data" ? "upload" : "preview", async ({ signal }) => {
    const limit = document.body.dataset.maxUploadMb;
    if (files.reduce((size, file) => size + file.size, 0) > limit * 1e6) {
      throw new Error(`That is over the limit of ${limit} MB. Use a part of it, or the command.`);
    }
    // Until all have arrived, the data is not whole.
    if (role === "data") $("#reading").hidden = true;
    const names = [];
    for (const file of files) {
      const about = { name: file.name, adding: names.length > 0 };
      const response = await send(`tabs/${await tab}/files/${role}`, { method: "PUT", body: file, signal }, about);
      names.push((await response.json()).name);
    }
    if (role !== "data") {
      preview();
      return [];
    }
    // Or choosing the same file again, after mending it, would do nothing.
    $("#data-file").value = "";
    const features = asking.elements.features.value;
    const isOfAnExample = features === "uploaded" && !$("#features-file").value;
    const title = names.length > 1 ? `${names[0]} and ${names.length - 1} more` : names[0];
    return useData(title, likelyQuestion(names[0]), isOfAnExample ? {} : { features });
  });
}

function example(question) {
  inTurn("upload", async ({ signal }) => {
    const { names, options } = await (await send(`tabs/${await tab}/examples/${question}`, { signal })).json();
    $("#features-file").value = $("#bad-file").value = "";
    return useData(Object.values(names).join(", with "), question, options);
  });
}

function download(form) {
  inTurn("save", async (status) => {
    const answer = await step("save", form, status);
    const bytes = Uint8Array.from(atob(answer.content), (character) => character.charCodeAt(0));
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    Object.assign(element("a"), { href, download: answer.name }).click();
    return [element("p", "", `Your browser is saving ${answer.name}.`), command(answer.command)];
  });
}

async function showResult(answer) {
  for (const id of ["judge", "test", "save"]) $(`#${id}`).replaceChildren();
  $("#typed-label").textContent = answer.typing;
  $("#judging textarea").placeholder = answer.typed_example;
  $("#hypothesis").hidden = answer.tested_example === null;
  $("#testing input").placeholder = answer.tested_example ?? "";
  $("#downloads").replaceChildren(...answer.downloads.map(([file, label]) => button(label, () => download({ file }))));
  $("#report a").href = $("#report iframe").src = address(`tabs/${await tab}/report`);
  $("#result").hidden = false;
}

// A count opens to its examples, which are fetched when they are first wanted.
function count({ label, examples, constraint }) {
  const shown = element("div", "");
  const made = details(label, shown);
  made.className = "symbols";
  if (examples) shown.append(element("pre", "", examples.join("\n")));
  else shown.id = `count-${constraint}`;
  made.ontoggle = () => shown.hasChildNodes() || test(constraint, shown.id);
  return made;
}

function learn() {
  const form = Object.fromEntries(new FormData(asking));
  inTurn("learn", async (status) => {
    try {
      const answer = await step("learn", form, status);
      await showResult(answer);
      const counts = answer.counts.length ? [element("h3", "", "Click a count for its examples")] : [];
      return [element("pre", "", answer.summary), ...counts, ...answer.counts.map(count), command(answer.command)];
    } finally {
      $("#answer").hidden = false;
    }
  }).then(() => {
    $("#answer").scrollIntoView();
    $("#answer h2").focus({ preventScroll: true });
  });
}

function verdict({ text, accepted, picture, number }, typed) {
  const shown = element("div", accepted ? "accepted" : "rejected", element("pre", "", text));
  if (picture) {
    const src = `data:image/svg+xml,${encodeURIComponent(picture.svg)}`;
    const saving = ["svg", "png", "pdf"].map((suffix) =>
      button(suffix.toUpperCase(), () => download({ file: `.${suffix}`, text: typed, number })));
    shown.append(wide(Object.assign(element("img"), { src, alt: picture.description })));
    shown.append(element("p", "row note", "Download the picture:", ...saving));
  }
  return shown;
}

function judge(text) {
  inTurn("judge", async (status) => {
    const answer = await step("judge", { text }, status);
    return [...answer.verdicts.map((each) => verdict(each, text)), command(answer.command)];
  });
}

function test(text, id) {
  inTurn(id, async (status) => {
    const answer = await step("test", { text }, status);
    return [element("pre", "", answer.text), command(answer.command)];
  });
}

function onSubmit(form, act) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act(form.elements.text?.value);
  });
}

onSubmit(asking, learn);
onSubmit($("#judging"), judge);
onSubmit($("#testing"), (text) => test(text, "test"));
for (const role of ["data", "features", "bad"]) {
  $(`#${role}-file`).onchange = (event) => upload(role, [...event.target.files]);
}
for (const each of document.querySelectorAll("[data-example]")) {
  each.onclick = () => example(each.dataset.example);
}
document.addEventListener("change", (event) => event.target.form === asking && preview());
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  document.body.classList.remove("dragging");
  if (!event.dataTransfer.files.length || event.target.type === "file") return;
  event.preventDefault();
  upload("data", [...event.dataTransfer.files]);
});
$("#cancel").onclick = () => {
  cancelling.abort();
  cancelling = new AbortController();
};
showFields();
