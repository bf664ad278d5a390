// Added to a report that memvoice serves. The report goes blank when the nurse's pages are locked, or its visit is gone.

let stamp = null;

async function watch() {
  const response = await fetch("stamp").catch(() => null);
  if (!response?.ok) return location.replace(new URL("../../page/locked.html", location));
  const latest = await response.text();
  if ((stamp ??= latest) !== latest) location.reload(); // it was mended, or scores were hidden
  else if (!document.hidden) document.body.style.visibility = "";
}

// A tab in the background is woken seldom, so it shows nothing until it has asked again.
document.addEventListener("visibilitychange", () => {
  document.body.style.visibility = "hidden";
  watch();
});
setInterval(watch, 500);
watch();
