// The list of visits: find one, open its report, mend it or score it again.

import { $, get, notify, on, work, write } from "./link.js";
import { openMend } from "./mend.js";

const body = $("#visits tbody");
const search = $("#search");
let revision = null;
let latest = 0;
let page = 1;

export function clearVisits() {
  [latest, page] = [latest + 1, 1];
  search.reset();
  body.replaceChildren();
  write($("#visits-status"), "");
}

function row(visit) {
  const element = $("#visit-row").content.firstElementChild.cloneNode(true);
  const [date, subject, outcome] = element.children;
  date.textContent = visit.date?.slice(0, 16).replace("T", " ") ?? "Not known";
  subject.textContent = visit.subject || "Not known";
  outcome.textContent = visit.outcome;
  element.className = visit.state;
  element.querySelector("a").href = `visits/${encodeURIComponent(visit.name)}/report.html`;
  for (const control of element.querySelectorAll("[data-for]")) control.hidden = !control.dataset.for.split(" ").includes(visit.state);
  for (const button of element.querySelectorAll("button")) {
    const action = button.dataset.do;
    button.addEventListener("click", () => (action === "mend" ? openMend(visit.name) : work(action, { name: visit.name })));
  }
  return element;
}

async function load() {
  const request = ++latest;
  try {
    const list = await get(`visits?${new URLSearchParams([...new FormData(search), ["page", page]])}`);
    if (request !== latest) return;
    page = list.page;
    body.replaceChildren(...list.visits.map(row));
    const count = `${list.total || "No"} visit${list.total === 1 ? "" : "s"}.`;
    write($("#visits-status"), list.pages > 1 ? `${count} Page ${page} of ${list.pages}.` : count);
    $("#newer").hidden = $("#older").hidden = list.pages === 1;
    [$("#newer").disabled, $("#older").disabled] = [page === 1, page === list.pages];
  } catch (error) {
    if (request === latest) notify(error.message);
  }
}

function turnTo(number) {
  page = number;
  load();
}

export function showVisits(state, entering) {
  if (entering || state.revision !== revision) load();
  revision = state.revision;
}

search.addEventListener("input", () => turnTo(1));
search.addEventListener("submit", (event) => event.preventDefault());
on("#newer", "click", () => turnTo(page - 1));
on("#older", "click", () => turnTo(page + 1));
