// Tries the page's first link, the app's. If the page is still in front a moment later, no app has opened, and it
// follows the second. While the phone asks whether to open the app, the page has lost the focus, and waits.
const [app, fallback] = document.querySelectorAll("main > a");
let trying = false;
let timer;
const pause = () => clearTimeout(timer);
const wait = () => {
  pause();
  if (trying) timer = setTimeout(() => location.replace(fallback.href), 2000);
};
const start = () => {
  trying = true;
  wait();
};
const stop = () => {
  trying = false;
  pause();
};
addEventListener("blur", pause);
addEventListener("focus", wait);
addEventListener("pagehide", stop);
document.addEventListener("visibilitychange", () => document.hidden && stop());
document.addEventListener("click", ({ target }) => (target === app ? start() : target.href && stop()));
// An app's web address loads as a page where the app is missing, however slowly.
if (app.protocol.startsWith("http")) app.addEventListener("click", () => setTimeout(stop));
if (document.currentScript.hasAttribute("data-now")) app.click();
