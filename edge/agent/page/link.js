// The page's only link to memvoice, which holds all state, so that a reload loses nothing.

export const $ = (selector) => document.querySelector(selector);
export const on = (selector, event, handle) => $(selector).addEventListener(event, handle);

// Screen readers announce every write to a live region, so write only what has changed.
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function notify(fault, done = "") {
  write($("#notice"), fault);
  write($("#done"), done);
}

// Both throw an error whose message is a sentence for the nurse.
export async function get(path, options) {
  const response = await fetch(path, options).catch((cause) => {
    throw new Error("memvoice did not answer. If it has closed, start it again.", { cause });
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export const post = (action, body = {}) =>
  get(`do/${action}`, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

// Resolves to the answer, or to undefined once the reason why not has been shown.
export async function act(action, body) {
  try {
    const answer = await post(action, body);
    notify("");
    return answer;
  } catch (error) {
    notify(error.message);
  }
}

let epoch = 0;

// What is said of one person's visit must not appear once the next has the screen.
export function silenceWork() {
  epoch += 1;
  notify("");
}

// For the nurse's longer actions, which say when they begin and how they ended.
export async function work(action, body, said = (answer) => answer) {
  const began = epoch;
  notify("", "Working on it…");
  try {
    const answer = await post(action, body);
    if (began !== epoch) return;
    notify("", said(answer));
    return answer;
  } catch (error) {
    if (began === epoch) notify(error.message);
  }
}

export function onSubmit(form, handle) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handle(form.elements);
  });
}

// Resolves to whether the answer was `yes`. The harmless answer has the focus.
export function ask(title, text, no, yes = "") {
  const dialog = $("#ask");
  const parts = dialog.querySelectorAll("h2, p, button");
  [title, text, no, yes].forEach((words, at) => (parts[at].textContent = words));
  parts[3].hidden = !yes;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const closed = () => {
      for (const part of parts) part.textContent = "";
      resolve(dialog.returnValue === "yes");
    };
    dialog.addEventListener("close", closed, { once: true });
  });
}
