// The patient's screens. They are never sent a transcript or a score.

import { $, act, on, write } from "./link.js";
import { samplingAdvice } from "./setup.js";

const ACTIVITIES = { speaking: "I am speaking", listening: "I am listening", time_up: "" };
const SETTLE_MS = 2000; // a slow hand's second tap lands on the next view, and was not meant for it
const BUTTONS = ["next", "repeat", "skip", "back"];
let screen = null;
let asking = null; // the view that has been opened from the pause
let leavingBy = null;
let wasPaused = false;
let settledAt = 0;

export function settle() {
  settledAt = performance.now() + SETTLE_MS;
}

const isSettled = () => performance.now() >= settledAt;

export function patientView(state) {
  if ((wasPaused && !state.paused) || (asking === "companion" && state.accompanied)) asking = null;
  wasPaused = state.paused;
  return state.paused ? (asking ?? "paused") : "interview";
}

// A site's own question may be long, and the window small. It is set smaller until all of it shows.
function fitQuestion() {
  const words = $("#words");
  for (let fit = 1; fit > 0.3; fit -= 0.05) {
    words.style.setProperty("--fit", fit);
    if (words.scrollHeight <= words.clientHeight) break;
  }
}

function showQuestion(before) {
  const { number, total, text, remark, picture, activity, timer_s, left_s } = screen;
  $("#interview").dataset.activity = activity;
  write($("#activity"), ACTIVITIES[activity]);
  write($("#progress"), number ? `Question ${number} of ${total}` : "Before we begin");
  write($("#question"), text);
  write($("#remark"), remark);
  write($("#next span"), number === total ? "Finish" : "Next question");
  $("#next").classList.toggle("main", !left_s);
  for (const name of BUTTONS) $(`#${name}`).ariaDisabled = String(!(screen.buttons.includes(name) && isSettled()));
  $("#timer").hidden = timer_s === null;
  if (timer_s !== null) {
    const seconds = Math.ceil(left_s ?? timer_s);
    $("#timer progress").value = (left_s ?? timer_s) / timer_s;
    write($("#timer span"), `${seconds} ${seconds === 1 ? "second" : "seconds"} left`);
  }
  $("#picture").hidden = !picture;
  if (picture && number !== before?.number) $("#picture").src = `picture/${number}`;
  if (text !== before?.text) $("#question").focus();
  if (text !== before?.text || remark !== before?.remark) fitQuestion();
}

export function showInterview(state) {
  write($("#problem"), state.problem ? `Please call the nurse. ${state.problem} All that was recorded is safe.` : "");
  write($("#ending"), state.deleted ? "The recording has been deleted." : "Recording has stopped.");
  for (const button of document.querySelectorAll(".choice button")) button.ariaDisabled = String(!isSettled());
  $("#late").hidden = state.accompanied;
  write($("#companion blockquote"), state.sentence);
  write($("#companion span"), state.sampling ? samplingAdvice(state.sampling) : "");
  $("#companion progress").value = state.sampling?.share ?? 0;
  $("#late-vouched").parentElement.hidden = !state.alike;
  $("#late-vouched").checked &&= state.alike;
  const before = screen;
  screen = state.screen;
  if (screen) return showQuestion(before);
  [asking, $("#late-consent").checked] = [null, false];
}

const command = (name) => act("command", { command: name, number: screen.number });
const whenSettled = (selector, handle) => on(selector, "click", () => isSettled() && handle());

function pauseFor(view) {
  asking = view;
  act("pause");
}

function press(name) {
  $("#question").focus(); // or the next Enter would press this button again
  if (!isSettled() || !screen.buttons.includes(name)) return;
  leavingBy = name;
  if ((name === "skip" || name === "back") && screen.left_s) pauseFor("confirm-skip");
  else command(name);
}

for (const name of BUTTONS) on(`#${name}`, "click", () => press(name));
// Stop pauses first, so that nothing is recorded while they choose between keeping and deleting.
for (const name of ["pause", "stop"]) on(`#${name}`, "click", () => pauseFor(null));
for (const name of ["resume", "go-on"]) whenSettled(`#${name}`, () => act("resume"));
whenSettled("#finish", () => (asking = "confirm-finish"));
whenSettled("#delete", () => (asking = "confirm-delete"));
whenSettled("#late", () => (asking = "companion"));
for (const name of ["finish", "delete"]) whenSettled(`#confirm-${name} [data-return]`, () => (asking = null));
whenSettled("#really-finish", () => command("stop"));
whenSettled("#really-delete", () => act("delete"));
whenSettled("#really-skip", () => act("resume").then(() => command(leavingBy)));
on("#companion [data-return]", "click", () => (asking = null));
on("#late-voice", "click", () => act("add_companion", { consented: $("#late-consent").checked, vouched: $("#late-vouched").checked }));
new ResizeObserver(fitQuestion).observe($("#interview .stage"));

document.addEventListener("keydown", (event) => {
  if ($("#interview").hidden) return;
  if (event.key === "Escape") return pauseFor(null);
  const name = { Enter: "next", " ": "repeat" }[event.key];
  if (!name || event.target.closest("button")) return;
  event.preventDefault();
  if (!event.repeat) press(name);
});
