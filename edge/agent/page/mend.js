// One visit's details, roles and transcript, put right by the nurse.

import { $, get, notify, on, onSubmit, work, write } from "./link.js";

const DETAILS = ["subject", "date", "age", "sex", "education"];
const MARGIN_S = 0.15; // word times are not exact
const details = $("#mend-details");
const audio = $("#mend audio");
let visit = null;
let latest = 0;
let playing = null;

export const isMending = () => visit !== null;

function stop() {
  audio.pause();
  if (playing) playing.button.ariaPressed = "false";
  playing = null;
}

export function clearMend() {
  stop();
  [visit, latest] = [null, latest + 1];
  audio.removeAttribute("src");
  audio.load();
  details.reset();
  $("#lines").replaceChildren();
  write($("#mend-outcome"), "");
}

function play(button, line) {
  const again = playing?.button === button;
  stop();
  if (again) return;
  playing = { button, stopAt: line.end_s + MARGIN_S };
  button.ariaPressed = "true";
  audio.currentTime = Math.max(0, line.start_s - MARGIN_S);
  audio.play().catch((error) => error.name === "AbortError" || notify("The recording can't be played."));
}

async function change(action, body) {
  const began = latest;
  $("#mend").inert = true;
  const mended = await work(action, { name: visit.name, ...body }, (answer) => answer.said);
  if (mended && began === latest) await openMend(mended.name); // a mended code can rename the folder
  $("#mend").inert = false;
}

function lineForm(line) {
  const form = $("#line").content.firstElementChild.cloneNode(true);
  const fields = form.elements;
  const clock = `${Math.floor(line.start_s / 60)}:${String(Math.floor(line.start_s % 60)).padStart(2, "0")}`;
  Object.assign(fields.play, { textContent: `Play ${clock}`, ariaPressed: "false" });
  fields.role.append(...Object.entries(visit.people).map(([role, name]) => new Option(name, role)));
  Object.assign(fields.role, { value: line.role, ariaLabel: `Speaker at ${clock}` });
  Object.assign(fields.text, { value: line.text, ariaLabel: `Words at ${clock}` });
  form.dataset.key = JSON.stringify(line);
  fields.play.addEventListener("click", () => play(fields.play, line));
  form.addEventListener("input", () => (fields.save.disabled = fields.role.value === line.role && fields.text.value === line.text));
  onSubmit(form, () => {
    delete form.dataset.key;
    change("mend_line", { line, role: fields.role.value, text: fields.text.value });
  });
  return form;
}

function showLines() {
  // A line that has not changed keeps its form, and so whatever was typed there and is not yet saved.
  const kept = new Map([...$("#lines").children].map((form) => [form.dataset.key, form]));
  const parts = visit.sections.flatMap(({ title, lines }) => [
    Object.assign(document.createElement("h3"), { textContent: title }),
    ...lines.map((line) => kept.get(JSON.stringify(line)) ?? lineForm(line)),
  ]);
  $("#lines").replaceChildren(...parts);
}

export async function openMend(name) {
  const request = ++latest;
  const address = `visits/${encodeURIComponent(name)}`;
  const found = await get(`${address}/details`).catch((error) => notify(error.message));
  if (!found || request !== latest) return;
  visit = found;
  stop();
  audio.src = `${address}/audio.flac`;
  for (const part of DETAILS) details.elements[part].value = visit.typed[part];
  write($("#mend-outcome"), visit.outcome);
  $("#undo").disabled = !visit.edited;
  const people = Object.entries(visit.people);
  const pairs = people.flatMap((one, at) => people.slice(at + 1).map((other) => [one, other]));
  const swaps = pairs.map(([one, other]) => new Option(`The ${one[1]} and the ${other[1]}`, `${one[0]} ${other[0]}`));
  $("#mend-roles select").replaceChildren(...swaps);
  $("#mend-part").hidden = visit.parts.length < 2;
  $("#mend-part select").replaceChildren(...visit.parts.map((part) => new Option(part, part, false, part === name)));
  showLines();
}

onSubmit(details, (fields) => {
  const changed = DETAILS.filter((part) => fields[part].value !== visit.typed[part]);
  change("mend", Object.fromEntries(changed.map((part) => [part, fields[part].value])));
});
onSubmit($("#mend-roles"), (fields) => change("swap", { roles: fields.swap.value.split(" ") }));
on("#confirm-roles", "click", () => change("confirm_roles"));
on("#undo", "click", () => change("undo"));
on("#mend-part select", "change", ({ target }) => openMend(target.value));
on("#mend-close", "click", clearMend);
audio.addEventListener("ended", stop);
setInterval(() => playing && audio.currentTime >= playing.stopAt && stop(), 40); // "timeupdate" is too coarse
