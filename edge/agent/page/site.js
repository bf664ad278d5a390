// What concerns the whole site: scores, models, the laptop's checks and withdrawals.

import { $, ask, on, onSubmit, work, write } from "./link.js";

let hiding = false;

export function clearSite() {
  $("#findings").replaceChildren();
  for (const form of document.querySelectorAll("#site form")) form.reset();
}

export function showSite(state) {
  write($("#site-scoring"), state.scoring);
  write($("#scoring-all"), state.scoring_all);
  if (!hiding) $("#hide-scores").checked = state.hide_scores;
}

function onFile(selector, handle) {
  on(selector, "change", ({ target }) => {
    const [file] = target.files;
    if (!file) return;
    const reader = new FileReader();
    reader.onload = () => handle({ name: file.name, content: reader.result.slice(reader.result.indexOf(",") + 1) });
    reader.onloadend = () => (target.value = "");
    reader.readAsDataURL(file);
  });
}

onFile("#key-file", async (file) => {
  const key = await work("read_key", { file }, () => "");
  const text = `Telephone ${key?.name}, and check that their fingerprint is:\n\n${key?.fingerprint}`;
  if (key && (await ask("Trust this sender?", text, "Cancel", "It is the same: trust them"))) work("trust_key", { file });
});
onFile("#model-file", (file) => work("import_model", { file }));

on("#hide-scores", "change", async ({ target }) => {
  hiding = true;
  await work("hide_scores", { hide: target.checked });
  hiding = false;
});
on("#score-all", "click", () => work("score_all"));

on("#check", "click", async () => {
  $("#findings").replaceChildren();
  const said = (found) => (found.every((finding) => finding.ready) ? "Checked: all is ready." : "Checked: something needs mending.");
  for (const { part, ready, text } of (await work("check", {}, said)) ?? []) {
    const item = Object.assign(document.createElement("li"), { className: ready ? "" : "fault" });
    item.textContent = `${part}, ${ready ? "ready" : "to mend"}: ${text}`;
    $("#findings").append(item);
  }
});

onSubmit($("#withdraw"), async (fields) => {
  const subject = fields.subject.value;
  const held = await work("holdings", { subject }, () => "");
  if (held && (await ask(`Withdraw ${subject} for good?`, held, "No, keep it", "Yes, delete it all"))) work("withdraw", { subject });
});
