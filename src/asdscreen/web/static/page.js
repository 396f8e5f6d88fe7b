// Conveniences only: every job also works without this file.
"use strict";

const POLL_MS = 150;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function refuseIfTooLarge(input) {
  const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const isTooLarge = size >= Number(input.dataset.most);
  document.getElementById(`${input.id}-problem`).textContent = isTooLarge ? input.dataset.tooLarge : "";
  if (isTooLarge) input.value = "";
}

function takeDrops(zone) {
  const input = zone.querySelector("input");
  input.addEventListener("change", () => refuseIfTooLarge(input));
  zone.addEventListener("dragover", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    zone.classList.remove("over");
    if (event.dataTransfer.files.length > 1 && !input.multiple) {
      document.getElementById(`${input.id}-problem`).textContent = "Drop one file at a time.";
      return;
    }
    input.files = event.dataTransfer.files;
    refuseIfTooLarge(input);
    if (input.files.length && "atOnce" in zone.dataset) input.form.requestSubmit(input.form.querySelector("button"));
  });
}

async function followProgress(panel) {
  const stage = panel.querySelector("#stage");
  const bar = panel.querySelector("progress");
  let now;
  try {
    now = await (await fetch(panel.dataset.progress)).json();
  } catch {
    stage.textContent = "asdscreen has stopped, and the study with it.";
    bar.hidden = panel.querySelector(".hint").hidden = panel.nextElementSibling.hidden = true;
    return;
  }
  // Cancel is already on its way to the next page, and a reload would cut that short.
  if (document.querySelector("form[aria-busy]")) return;
  if (now.state !== "running") return location.reload();
  // A screen reader speaks every write to a status, even of the same words.
  if (stage.textContent !== now.stage) stage.textContent = now.stage;
  if (now.total) Object.assign(bar, { max: now.total, value: now.done });
  else bar.removeAttribute("value");
  setTimeout(followProgress, POLL_MS, panel);
}

function answerByDigit(event) {
  if (!/^\d$/.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  const item = event.currentTarget;
  const answer = all("input", item).at(Number(event.key) - 1);
  if (!answer) return;
  event.preventDefault();
  answer.checked = true;
  item.nextElementSibling.querySelector(":checked, [type=text], button").focus();
}

// Units change in place, since a browser lets only a page that was already used play by itself.
function review(panel) {
  let steps = Promise.resolve();
  const play = () => {
    const sound = panel.querySelector("audio");
    if (!sound) return;
    sound.currentTime = 0;
    sound.play().catch(() => {});
  };
  const take = async (control) => {
    if (!control) return;
    if ("play" in control.dataset) return play();
    const sent = control.form && { method: "POST", body: new FormData(control.form, control) };
    const answer = await fetch(control.href ?? control.form.action, sent);
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    panel.innerHTML = page.getElementById("review").innerHTML;
    history.replaceState(null, "", answer.url);
    panel.querySelector("h2").focus({ preventScroll: true });
    all("[data-play]", panel).forEach((button) => (button.hidden = false));
    play();
  };
  // Each key waits for the last, so that quick ones neither go astray nor land on one unit.
  const press = (key) => {
    const problem = document.getElementById("review-problem");
    steps = steps
      .then(() => take(panel.querySelector(`[aria-keyshortcuts="${key}"]`)))
      .then(() => (problem.textContent = ""))
      .catch(() => (problem.textContent = "That was not saved. asdscreen may have stopped."));
  };
  const movePlayhead = () => {
    const sound = panel.querySelector("audio");
    const place = `${(100 * sound?.currentTime) / sound?.duration || 0}%`;
    for (const end of ["x1", "x2"]) panel.querySelector(".playhead")?.setAttribute(end, place);
    if (sound && !sound.paused) requestAnimationFrame(movePlayhead);
  };
  panel.addEventListener("play", movePlayhead, true);
  panel.addEventListener("click", (event) => {
    const control = event.target.closest("[aria-keyshortcuts]");
    if (!control) return;
    event.preventDefault();
    if (event.detail < 2) press(control.getAttribute("aria-keyshortcuts"));
  });
  addEventListener("keydown", (event) => {
    // On a keyboard with another alphabet, the key in the same place does it.
    const key = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
    const isPlain = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey);
    if (isPlain && /^[KXPB]$/.test(key)) press(key);
  });
  all("[data-play]", panel).forEach((button) => (button.hidden = false));
  play();
}

// The tab's history holds what was entered, since the server keeps none of it. Writing there also
// turns a page that was posted into one that Back can fetch again.
function remember(form) {
  const controls = all("input[name]:not([type=file])", form);
  const kept = history.state?.entered;
  for (const control of controls.filter((each) => kept && each.name in kept)) {
    if (control.type === "radio") control.checked = control.value === kept[control.name];
    else control.value = kept[control.name];
  }
  const save = () => {
    const filled = controls.filter((each) => each.type !== "radio" || each.checked);
    history.replaceState({ entered: Object.fromEntries(filled.map((each) => [each.name, each.value])) }, "", location.href);
  };
  save();
  form.addEventListener("change", save);
  form.addEventListener("submit", save);
}

// A file that misses its zone would otherwise replace the page.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
addEventListener("submit", (event) => {
  if (!event.submitter?.hasAttribute("data-stays")) event.target.ariaBusy = "true";
});
// The second click of a double click would send a form again, or land on the next page's button.
addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.preventDefault());
addEventListener("pageshow", () => all("form").forEach((form) => (form.ariaBusy = null)));
all(".drop").forEach(takeDrops);
all("[data-progress]").forEach(followProgress);
all("#review").forEach(review);
all("[data-remembered]").forEach(remember);
all("fieldset.item").forEach((item) => item.addEventListener("keydown", answerByDigit));
for (const button of all("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}
