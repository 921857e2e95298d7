// Enter solves and Shift+Enter starts a line. While an input method is composing, Enter belongs to it.
// Safari ends the composition before it sends that Enter, and marks the key only by its code, 229.
const isEnterInBox = (event) => event.key === "Enter" && event.target.closest?.(".mwp-box");

document.addEventListener("keydown", (event) => {
  if (!isEnterInBox(event)) return;
  event.stopPropagation();
  if (event.isComposing || event.keyCode === 229 || event.shiftKey) return;
  event.preventDefault();
  document.getElementById("solve").click();
}, true);

// Gradio's own handler would swallow Shift+Enter.
document.addEventListener("keypress", (event) => isEnterInBox(event) && event.stopPropagation(), true);

const boxes = () => [...document.querySelectorAll(".mwp-box textarea")];

window.fillBoxes = (texts) => boxes().forEach((box, n) => {
  box.value = texts[n];
  box.dispatchEvent(new Event("input", { bubbles: true }));
});

document.addEventListener("click", ({ target }) => target.closest?.("#clear") && fillBoxes(["", ""]), true);

const markStale = () => {
  const outcome = document.querySelector(".mwp-outcome");
  const solved = outcome && JSON.parse(outcome.dataset.texts);
  outcome?.classList.toggle("mwp-stale", boxes().some((box, n) => box.value !== solved[n]));
};
document.addEventListener("input", markStale, true);
document.addEventListener("mwp-shown", markStale);

// When the connection drops, Gradio says so in English, and reloads the page once it is back.
const DRAFT = "mwp-draft";
const showLost = (lost) => document.querySelector(".mwp-offline")?.classList.toggle("mwp-lost", lost);

for (const toasts of document.querySelectorAll(".toast-wrap")) {
  new MutationObserver(() => toasts.textContent.includes("server was lost") && showLost(true))
    .observe(toasts, { childList: true, subtree: true });
}
document.addEventListener("mwp-shown", () => showLost(false));

addEventListener("pagehide", () => {
  const draft = { texts: boxes().map((box) => box.value), lost: !!document.querySelector(".mwp-lost") };
  sessionStorage.setItem(DRAFT, JSON.stringify(draft));
});

const restoreDraft = () => {
  if (boxes().length < 2 || !document.querySelector(".mwp-offline")) return requestAnimationFrame(restoreDraft);
  const draft = JSON.parse(sessionStorage.getItem(DRAFT));
  sessionStorage.removeItem(DRAFT);
  if (!draft?.texts.some(Boolean)) return;
  fillBoxes(draft.texts);
  showLost(draft.lost);
};
requestAnimationFrame(restoreDraft);

// A screen reader hears the verdict and the answers, not both panes in full.
const announcer = Object.assign(document.createElement("div"), { className: "mwp-spoken", role: "status" });
document.body.append(announcer);

document.addEventListener("mwp-shown", ({ target: results }) => {
  const parts = results.querySelectorAll(".mwp-verdict, .mwp-summary, .mwp-refused");
  announcer.replaceChildren(...[...parts].map((part) => Object.assign(document.createElement("p"), {
    textContent: part.innerText,
    lang: part.closest("[lang]").lang,
  })));

  for (const frame of results.querySelectorAll(".mwp-tree-frame")) {
    const root = frame.querySelector(".mwp-node").getBoundingClientRect();
    frame.scrollLeft += root.x + root.width / 2 - frame.getBoundingClientRect().x - frame.clientWidth / 2;
  }

  // On a phone the answer arrives below the fold.
  const room = (window.visualViewport?.height ?? innerHeight) - results.getBoundingClientRect().top;
  if (parts.length && room < 240) {
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    results.scrollIntoView({ behavior: calm ? "auto" : "smooth", block: "start" });
  }
});
