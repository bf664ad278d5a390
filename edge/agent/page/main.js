// Follows memvoice's state and shows the view that belongs to it.

import { patientView, settle, showInterview } from "./interview.js";
import { $, act, get, notify, on, silenceWork } from "./link.js";
import { clearMend, isMending } from "./mend.js";
import { unlock } from "./passcode.js";
import { clearSetup, showSetup } from "./setup.js";
import { clearSite, showSite } from "./site.js";
import { clearVisits, showVisits } from "./visits.js";

const POLL_MS = 150;
const TABS = { setup: "#to-setup", visits: "#to-visits", mend: "#to-visits", site: "#to-site" };
let shown = null;
let phase = null;
let officeTab = "visits";

function viewOf(state) {
  if (state.phase === "office") return isMending() ? "mend" : officeTab;
  return state.phase === "interview" ? patientView(state) : state.phase;
}

// Nothing of one person stays in the page, shown or hidden, when the screen passes to another.
function leavePhase() {
  if (phase === "office") officeTab = "visits";
  if (phase !== "passcode") for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  for (const clear of [silenceWork, clearSetup, clearVisits, clearMend, clearSite]) clear();
}

function enter(view) {
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== view;
  $("#bar").hidden = !(view in TABS);
  for (const tab of document.querySelectorAll("nav button")) tab.ariaCurrent = `#${tab.id}` === TABS[view] ? "page" : null;
  notify("");
  settle();
  $(`#${view} h1`).focus();
}

function show(state) {
  if (state.phase !== phase) leavePhase();
  phase = state.phase;
  const view = viewOf(state);
  const entering = view !== shown;
  shown = view;
  if (entering) enter(view);
  if (view === "setup") showSetup(state);
  else if (view === "visits") showVisits(state, entering);
  else if (view === "site") showSite(state);
  else if (phase === "interview" || phase === "thanks") showInterview(state);
}

function openOffice(tab) {
  officeTab = tab;
  clearMend();
  if (phase !== "office") unlock();
}

on("#to-setup", "click", () => act("new_visit"));
on("#to-visits", "click", () => openOffice("visits"));
on("#hand-back", "click", () => openOffice("visits"));
on("#to-site", "click", () => openOffice("site"));
on("#quit", "click", async () => {
  if ((await act("quit")) !== undefined) notify("", "Closing, once all that is under way has been saved.");
});

async function follow() {
  const state = await get("state").catch((fault) => ({ phase: "closed", fault }));
  show(state);
  if (state.fault && !state.fault.cause) notify(state.fault.message); // it runs, but one of its files is damaged
}

// A tab in the background is woken seldom, so it may be out of date when it comes forward.
document.addEventListener("visibilitychange", () => {
  document.body.style.visibility = "hidden";
  if (!document.hidden) follow().finally(() => (document.body.style.visibility = ""));
});

for (;;) {
  await follow();
  await new Promise((resolve) => setTimeout(resolve, shown === "closed" ? 1000 : POLL_MS));
}
