// Explains whatever has `data-tip`, to a pointer, a finger and the keyboard alike.

const tooltip = byId("tooltip");
const explainedAt = (event) => event.target.closest?.("[data-tip]");
let tipOwner = null;

function showTip(owner) {
  tipOwner?.removeAttribute("aria-describedby");
  tipOwner = owner;
  tooltip.hidden = !owner;
  if (!owner) return;
  owner.setAttribute("aria-describedby", tooltip.id);
  tooltip.replaceChildren(owner.dataset.tip);
  if (owner.examples) {
    const what = owner.examples.other ? "the scenarios that turned" : "examples";
    tooltip.append(element("small", {}, `For ${what}: click, tap again or press Enter.`));
  }
  placeTip();
}

function placeTip() {
  const box = tipOwner.getBoundingClientRect();
  const left = Math.min(
    box.left + (box.width - tooltip.offsetWidth) / 2,
    document.documentElement.clientWidth - tooltip.offsetWidth - 4,
  );
  const above = box.top - tooltip.offsetHeight - 6;
  tooltip.style.left = `${Math.max(4, left)}px`;
  tooltip.style.top = `${above > 4 ? above : box.bottom + 6}px`;
}

/** Make all that is explained within a chart one stop for Tab. The arrow keys move within it. */
function makeOneTabStop(chart, stop = chart.querySelector("[data-tip]")) {
  for (const mark of chart.querySelectorAll("[data-tip]")) mark.setAttribute("tabindex", mark === stop ? 0 : -1);
}

function nearestInDirection(from, marks, direction) {
  const start = from.getBoundingClientRect();
  const distance = (mark) => {
    const box = mark.getBoundingClientRect();
    const ahead = direction * (box.top - start.top);
    const aside = Math.max(0, box.left + 1 - start.right, start.left + 1 - box.right);
    return ahead > start.height / 2 ? ahead + 100 * aside : Infinity;
  };
  return marks.filter((mark) => distance(mark) < Infinity).sort((a, b) => distance(a) - distance(b))[0];
}

function moveWithArrows(event, owner) {
  const chart = owner.closest(".drawing, .numbers, .card");
  if (!chart || event.altKey || event.metaKey) return;
  const marks = [...chart.querySelectorAll("[data-tip]")];
  const direction = ["ArrowLeft", "ArrowUp"].includes(event.key) ? -1 : 1;
  const isSideways = ["ArrowLeft", "ArrowRight"].includes(event.key);
  const next = isSideways ? marks[marks.indexOf(owner) + direction] : nearestInDirection(owner, marks, direction);
  if (!next) return;
  event.preventDefault();
  makeOneTabStop(chart, next);
  next.focus();
}

function startTips() {
  // A press on what is already explained asks for its examples: a mouse's first click, or a finger's second tap.
  let pressedAgain = null;
  const hover = (event) => event.pointerType === "touch" || showTip(explainedAt(event));
  document.addEventListener("pointermove", (event) => explainedAt(event) === tipOwner || hover(event));
  document.addEventListener("pointerdown", () => (pressedAgain = tipOwner));
  document.addEventListener("click", (event) => {
    const owner = explainedAt(event);
    if (owner?.examples && owner === pressedAgain) showExamples(owner.examples, owner.dataset.tip);
    else showTip(owner);
  });
  document.addEventListener("focusin", (event) => showTip(explainedAt(event)));
  document.addEventListener("keydown", (event) => {
    const owner = explainedAt(event);
    if (event.key === "Escape") showTip(null);
    else if (owner && event.key.startsWith("Arrow")) moveWithArrows(event, owner);
    else if (owner?.examples && event.key === "Enter") {
      event.preventDefault();
      showExamples(owner.examples, owner.dataset.tip);
    }
  });
  document.addEventListener("scroll", () => tipOwner && placeTip(), { passive: true, capture: true });
}
