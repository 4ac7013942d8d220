// Gradio runs this once the markup is in `element`; `server.ask` reaches page.py.
const PATIENCE_MS = 40000;
const NAME_KEY = "orchid-eval-rater";
const GOOD_NEWS = ["saved", "corrected", "correcting", "resumed"];

const part = (id) => element.querySelector(`#${id}`);
const rows = []; // one for each question
let form; // the study's questions and phrases
let progress = null; // the server's last reply
let active = 0; // the row that the keys answer
let busy = false;

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function phrase(key, values = {}) {
  return form.phrases[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

function notify(key) {
  part("notice").textContent = key ? phrase(key) : "";
  part("notice").classList.toggle("problem", Boolean(key) && !GOOD_NEWS.includes(key));
}

// A browser may forbid storage; the rater then types the name again.
function stored(storage, name) {
  try {
    if (name !== undefined) window[storage].setItem(NAME_KEY, name);
    return window[storage].getItem(NAME_KEY) ?? "";
  } catch {
    return "";
  }
}

// The page changes only on a reply, which the server sends after its commit.
async function send(request) {
  if (busy) return false;
  part("study").ariaBusy = busy = true;
  const silence = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const reply = await Promise.race([server.ask({ name: progress?.name, ...request }), silence]).catch(() => null);
  part("study").ariaBusy = busy = false;
  if (!reply?.name) {
    notify(reply?.error === "refused" ? "refused" : "failed");
    return false;
  }
  show(reply);
  notify(reply.choices ? "correcting" : reply.outcome);
  return true;
}

function show(next) {
  const item = next?.item;
  const sameSource = Boolean(item) && item.source === progress?.item?.source;
  progress = next;
  const visible = {
    entry: !progress,
    standing: progress,
    reading: item,
    summaries: item,
    questions: item,
    save: item,
    keys: item,
    "same-source": sameSource,
    end: progress && !item,
    "may-get-more": progress?.may_get_more,
    correct: progress?.done && !progress.choices,
    cancel: progress?.choices,
  };
  for (const [id, shown] of Object.entries(visible)) part(id).hidden = !shown;
  if (!progress) return part("name").focus();

  part("rater").textContent = progress.name;
  part("progress").textContent = phrase("progress", progress);
  Object.assign(part("bar"), { max: progress.total || 1, value: progress.done });
  document.activeElement?.blur();
  if (!item) return;
  if (!sameSource) {
    part("source").textContent = item.source;
    part("source").scrollTop = 0;
  }
  showSummaries(item.summaries);
  for (const row of rows) {
    for (const input of row.inputs) input.checked = progress.choices?.[row.field] === input.value;
  }
  activate(0);
  part(sameSource ? "summaries" : "study").scrollIntoView({ block: sameSource ? "nearest" : "start" });
}

function showSummaries(summaries) {
  part("summaries").replaceChildren();
  summaries.forEach((text, position) => {
    const card = add(part("summaries"), "section", { className: "card" });
    add(card, "h2", { textContent: `${phrase("summary")} ${form.letters[position] ?? ""}` });
    const shown = text.trim() ? { textContent: text } : { textContent: phrase("empty"), className: "text empty" };
    add(card, "div", { className: "text", dir: "auto", ...shown });
  });
}

// One past the last row is "all answered": a stray key then changes nothing.
function activate(index) {
  active = Math.max(0, Math.min(index, rows.length));
  rows.forEach((row, at) => row.element.classList.toggle("active", at === active));
}

const chosen = (row) => row.inputs.find((input) => input.checked)?.value;

function save() {
  const open = rows.findIndex((row) => !chosen(row));
  const clash = rows.findIndex((row, at) => row.role === "worst" && chosen(row) === chosen(rows[at - 1]));
  if (open >= 0 || clash >= 0) {
    activate(open >= 0 ? open : clash);
    return notify(open >= 0 ? "incomplete" : "same_choice");
  }
  const choices = Object.fromEntries(rows.map((row) => [row.field, chosen(row)]));
  send({ action: progress.choices ? "correct" : "answer", code: progress.item.code, choices });
}

async function enter(name) {
  if (!(await send({ action: "next", name }))) return false;
  stored("localStorage", progress.name);
  stored("sessionStorage", progress.name);
  return true;
}

function keyOf(choice) {
  return { tie: "=", 10: rows[0].choices.includes("0") ? "X" : "0" }[choice] ?? choice;
}

function choiceFor(event, row) {
  // On a French keyboard the digits' keys type accents unless Shift is held.
  const digit = event.code.match(/^Digit(\d)$/)?.[1];
  const typed = (key) => row.inputs.find((input) => keyOf(input.value) === key);
  const byPosition = row.role === "rating" ? undefined : row.inputs[(digit ?? event.key) - 1];
  return typed(event.key.toUpperCase()) ?? typed(digit) ?? byPosition;
}

function onKey(event) {
  // After a click these keys are meant to scroll, but would change the answer.
  const step = { ArrowUp: -40, ArrowDown: 40 }[event.key];
  if (step && event.target.type === "radio") {
    event.preventDefault();
    event.target.blur();
    return window.scrollBy(0, step);
  }
  if (!progress || busy || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const input = progress.item && rows[active] && choiceFor(event, rows[active]);
  if (input) {
    document.activeElement?.blur();
    input.click();
    rows[Math.min(active, rows.length - 1)].element.scrollIntoView({ block: "nearest" });
  } else if (event.key === "Enter" && progress.item && event.target.tagName !== "BUTTON") save();
  else if (event.key === "Backspace") activate(active - 1);
  else if (event.key.toUpperCase() === "U" && !part("correct").hidden) part("correct").click();
  else if (event.key === "Escape" && progress.choices) part("cancel").click();
  else return;
  event.preventDefault();
}

function addQuestion(parent, aspect, question) {
  const role = aspect.questions.length > 1 ? phrase(question.role) : "";
  const index = rows.length;
  const group = add(parent, "div", { className: "question" });
  group.setAttribute("role", "radiogroup");
  group.setAttribute("aria-label", `${aspect.label} ${role}`.trim());
  if (role) add(group, "span", { textContent: role });
  const inputs = question.choices.map((value) => {
    const label = add(group, "label", { className: "choice", textContent: value === "tie" ? phrase("tie") : value });
    const onclick = () => {
      activate(index + 1);
      if (!progress.choices) notify(null);
    };
    return add(label, "input", { type: "radio", name: question.field, value, onclick, onfocus: () => activate(index) });
  });
  rows.push({ ...question, element: group, inputs });
}

function build() {
  document.documentElement.lang = part("study").lang = form.language;
  for (const node of element.querySelectorAll("[data-phrase]")) node.textContent = phrase(node.dataset.phrase);
  part("instructions").textContent = form.instructions;
  for (const aspect of form.aspects) {
    const block = add(part("questions"), "div", { className: "aspect" });
    const about = add(block, "div");
    add(about, "h2", { textContent: aspect.label });
    add(about, "small", { textContent: aspect.guidance });
    const questions = add(block, "div");
    for (const question of aspect.questions) addQuestion(questions, aspect, question);
  }
  part("keys").textContent = phrase("keys", { choices: rows[0].choices.map(keyOf).join(" ") });
  part("name").maxLength = form.longest_name;
  part("name").value = window.gradio_config?.username || stored("localStorage");
  part("study").hidden = false;
}

function listen() {
  // The second click of a double click would land on the next item.
  const onClick = (id, action) => (part(id).onclick = (event) => event.detail > 1 || busy || action());
  onClick("save", save);
  onClick("correct", () => send({ action: "last" }));
  onClick("cancel", () => send({ action: "next" }));
  onClick("leave", () => {
    server.ask({ action: "leave", name: progress.name });
    stored("sessionStorage", "");
    notify(null);
    show(null);
  });
  part("questions").onsubmit = (event) => event.preventDefault();
  part("entry").onsubmit = async (event) => {
    event.preventDefault();
    if ((await enter(part("name").value)) && progress.done) notify("resumed");
  };
  document.addEventListener("keydown", onKey);
}

async function start() {
  form = await server.ask({ action: "form" });
  if (!form?.phrases) return setTimeout(start, 2000);
  build();
  listen();
  const name = stored("sessionStorage");
  if (!name || !(await enter(name))) show(null);
}

start();
