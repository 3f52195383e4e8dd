// @ts-check
"use strict";

const picker = /** @type {HTMLSelectElement} */ (document.getElementById("function"));
const statusLine = /** @type {HTMLElement} */ (document.getElementById("status"));
const hint = statusLine.textContent;
const sections = document.querySelectorAll("section");

/**
 * @param {string} selector
 * @returns {HTMLElement[]} The matches in the function that is shown.
 */
function all(selector) {
  return Array.from(sections[picker.selectedIndex].querySelectorAll(selector));
}

/** @returns {number} The column whose graphs are shown. */
function currentStage() {
  return Number(all("aside:not([hidden])")[0].dataset.stage);
}

/** @returns {void} */
function showFunction() {
  sections.forEach((section, index) => (section.hidden = index !== picker.selectedIndex));
  light(undefined);
  centreGraphs();
  // A long preamble, such as MIR's tables, would hide the code.
  const [code, entry] = [all(".code")[0], all("[data-starts]")[0]];
  if (entry && entry.offsetTop > code.clientHeight / 2) code.scrollTop = entry.offsetTop - 60;
}

/**
 * Brings the entry block of each graph that is too wide into view.
 * @returns {void}
 */
function centreGraphs() {
  for (const pane of all("aside:not([hidden]) figure div")) {
    const entry = pane.querySelector(".node")?.getBoundingClientRect();
    const frame = pane.getBoundingClientRect();
    if (entry) pane.scrollLeft += (entry.left + entry.right - frame.left - frame.right) / 2;
  }
}

/**
 * @param {number} stage
 * @returns {void}
 */
function showStage(stage) {
  if (stage === currentStage()) return;
  for (const element of all("[data-stage]")) {
    const chosen = Number(element.dataset.stage) === stage;
    if (element.localName === "aside") element.hidden = !chosen;
    else element.setAttribute("aria-pressed", String(chosen));
  }
  centreGraphs();
}

/**
 * Lights one value, block or symbol in every column and graph.
 * @param {string | undefined} id
 * @returns {void}
 */
function light(id) {
  all(".lit").forEach((element) => element.classList.remove("lit"));
  statusLine.textContent = hint;
  if (id === undefined) return;
  for (const element of all(`[data-id="${id}"], [data-from="${id}"], [data-to="${id}"]`)) {
    element.classList.add("lit");
  }
  const mentions = all(`td:nth-child(${currentStage() + 1}) .lit`);
  const uses = mentions.filter((mention) => !mention.classList.contains("def")).length;
  if (mentions.length > 0) {
    statusLine.textContent = `${mentions[0].textContent}: ${uses} ${uses === 1 ? "use" : "uses"}`;
  }
}

/**
 * @param {string} selector
 * @param {ScrollLogicalPosition} block
 * @returns {void}
 */
function reveal(selector, block) {
  all(selector)[0]?.scrollIntoView({ block, inline: "nearest" });
}

/**
 * @param {Element} target
 * @returns {void}
 */
function click(target) {
  const chooser = /** @type {HTMLElement | null} */ (target.closest("button, th"));
  const caption = target.closest("figcaption");
  if (chooser) {
    showStage(Number(chooser.dataset.stage));
    reveal(`th[data-stage="${currentStage()}"]`, "nearest");
  } else if (caption) {
    caption.parentElement?.classList.toggle("zoomed");
  } else if (target.closest("section")) {
    const cell = target.closest("td");
    if (cell) showStage(cell.cellIndex);
    const id = /** @type {HTMLElement | null} */ (target.closest("[data-id]"))?.dataset.id;
    light(id);
    if (id === undefined) return;
    if (cell) reveal(`aside:not([hidden]) .node.lit`, "nearest");
    else reveal(`td:nth-child(${currentStage() + 1})[data-starts="${id}"]`, "center");
  }
}

picker.addEventListener("change", showFunction);
document.addEventListener("click", (event) => click(/** @type {Element} */ (event.target)));
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") light(undefined);
});
showFunction();
