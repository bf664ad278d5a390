// The nurse's form, the level check and the voice samples.

import { $, act, notify, on, post, write } from "./link.js";

const form = $("#form");
const fields = form.elements;
const TEXTS = ["subject", "age", "sex", "education", "first_language"];
const TICKS = ["hearing_problem", "speech_problem"];
let revision = 0; // of the form that this tab shows
let subject = ""; // as last confirmed: a code that is still being typed is no other person yet
let unsaved = 0;
let saving = Promise.resolve();
let voiceFaults = {};

function entries() {
  const present = fields.companion.checked ? ["patient", "companion", "other"] : ["patient", "other"];
  return {
    ...Object.fromEntries(TEXTS.map((name) => [name, fields[name].value])),
    ...Object.fromEntries(TICKS.map((name) => [name, fields[name].checked])),
    subject,
    present,
    consented: [...fields.consented].filter((box) => box.checked).map((box) => box.value),
  };
}

function fill(state) {
  for (const name of TEXTS) fields[name].value = state.form[name];
  for (const name of TICKS) fields[name].checked = Boolean(state.form[name]);
  for (const box of fields.consented) box.checked = state.form.consented.includes(box.value);
  fields.companion.checked = state.form.present.includes("companion");
  [revision, subject, voiceFaults] = [state.revision, state.form.subject, {}];
}

async function send() {
  try {
    const state = await post("form", { form: entries(), revision });
    revision = state.revision;
    if (state.cleared) {
      fill(state);
      notify("", "The code has changed, so the details, the consent and the voices have been cleared.");
    }
    return true;
  } catch (error) {
    notify(error.message);
    return false;
  } finally {
    unsaved -= 1;
  }
}

// One at a time, so that an earlier keystroke can't overtake a later one.
function save(event) {
  if (event?.target === fields.subject && event.type === "input") return;
  subject = fields.subject.value;
  unsaved += 1;
  return (saving = saving.then(send));
}

export function clearSetup() {
  form.reset();
  [revision, subject, voiceFaults] = [0, "", {}];
}

function levelAdvice(state) {
  if (state.problem) return state.problem;
  if (state.clipping) return "Too loud: turn the microphone down.";
  return state.mute ? "No sound at all. Is it muted?" : "Speech should pass the middle.";
}

export const samplingAdvice = (sampling) => (sampling.share < 1 ? "Speak now." : "Checking.");

export function showSetup(state) {
  if (!unsaved && state.revision > revision) fill(state);
  for (const part of form.querySelectorAll("[data-companion]")) part.hidden = !fields.companion.checked;
  write($("#scoring"), state.scoring);
  write($("#sentence"), state.sentence);
  write($("#microphone"), state.microphone);
  write($("#level-advice"), levelAdvice(state));
  $("#vouched").parentElement.hidden = !state.alike;
  $("#vouched").checked &&= state.alike;
  $("#level").value = state.level;
  $("#reconnect").hidden = !state.problem;
  for (const row of form.querySelectorAll("[data-role]")) {
    const role = row.dataset.role;
    const taking = state.sampling?.role === role;
    const taken = state.voices.includes(role);
    row.querySelector("button").ariaDisabled = String(state.sampling !== null);
    row.querySelector("progress").value = taking ? state.sampling.share : Number(taken);
    write(row.querySelector("span"), taking ? samplingAdvice(state.sampling) : taken ? "Recorded." : (voiceFaults[role] ?? ""));
  }
}

form.addEventListener("input", save);
fields.subject.addEventListener("change", save);
form.addEventListener("submit", (event) => event.preventDefault());
on("#test-sound", "click", () => act("test_sound"));
on("#reconnect", "click", () => act("reconnect"));
on("#begin", "click", async () => (await save()) && act("begin", { revision }));
for (const row of form.querySelectorAll("[data-role]")) {
  const role = row.dataset.role;
  row.querySelector("button").addEventListener("click", async ({ target }) => {
    if (target.ariaDisabled === "true" || !(await save())) return;
    voiceFaults[role] = await post("voice", { role, revision, vouched: $("#vouched").checked }).catch((error) => error.message);
  });
}
