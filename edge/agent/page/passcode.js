// Choosing, giving and resetting the nurse's passcode. memvoice checks it; the page never holds it.

import { $, act, ask, notify, on, onSubmit, post, write } from "./link.js";

const dialog = $("#unlock");

export const unlock = () => dialog.showModal();

async function send(action, body) {
  for (const form of dialog.querySelectorAll("form")) form.reset();
  try {
    await post(action, body);
    dialog.close();
  } catch (error) {
    write($("#unlock .fault"), error.message);
  }
}

onSubmit($("#unlock-form"), (fields) => send("unlock", { passcode: fields.passcode.value }));
onSubmit($("#reset-form"), (fields) => send("reset_passcode", { reset_code: fields.code.value }));
on("#unlock-cancel", "click", () => dialog.close());
dialog.addEventListener("close", () => {
  for (const form of dialog.querySelectorAll("form")) form.reset();
  write($("#unlock .fault"), "");
  $("#unlock details").open = false;
});

for (const form of document.querySelectorAll(".choose-passcode")) {
  onSubmit(form, async ({ passcode, again }) => {
    if (passcode.value !== again.value) return notify("The two passcodes differ. Type them again.");
    const resetCode = await act("choose_passcode", { passcode: passcode.value });
    if (!resetCode) return;
    form.reset();
    const advice = "If the passcode is forgotten, this code resets it. Write it down, and keep it away from the laptop.";
    ask("The passcode is set", `${advice}\n\n${resetCode}`, "I have written it down");
  });
}
