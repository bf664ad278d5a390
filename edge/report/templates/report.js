"use strict";

const recordings = [...document.querySelectorAll("audio")]; // a visit may have a file for each task
const notice = document.querySelector("#notice");
const SHEET_PX = (295 / 25.4) * 96; // a little under the height of A4
const MARGIN_S = 0.15; // word times are not exact
let [audio] = recordings;
let playing = null;
let stopAt = 0;

function stop() {
  audio.pause();
  playing?.classList.remove("playing");
  playing = null;
}

function play(element, start, end) {
  stop();
  playing = element;
  audio = recordings.findLast((each) => Number(each.dataset.from) <= start);
  const from = Number(audio.dataset.from);
  stopAt = end - from + MARGIN_S;
  element.classList.add("playing");
  audio.currentTime = Math.max(0, start - from - MARGIN_S);
  audio.play().catch((error) => {
    if (error.name === "AbortError") return; // another line was clicked first
    stop();
    notice.hidden = false;
  });
}

function stopAtEnd() {
  if (playing && audio.currentTime >= stopAt) stop();
}

for (const each of recordings) each.addEventListener("ended", stop);
setInterval(stopAtEnd, 40); // "timeupdate" is too coarse for a single word

document.addEventListener("click", (event) => {
  const element = event.target.closest("[data-start]");
  if (!element) return;
  if (element === playing) stop();
  else play(element, Number(element.dataset.start), Number(element.dataset.end));
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") stop();
});

document.querySelector("#print").addEventListener("click", () => window.print());

// A sheet that is unusually full is set smaller, so that nothing is cut off or spills onto a third.
for (const sheet of document.querySelectorAll(".sheet")) {
  for (let fit = 0.98; fit > 0.4 && sheet.offsetHeight > SHEET_PX; fit -= 0.02) sheet.style.setProperty("--fit", fit);
}
