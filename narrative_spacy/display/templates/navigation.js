// Moving between the text and the chains, and keeping the reader's place for Back and reload.
// The page's three scripts are joined into one module, in the order of `SCRIPTS` in document.py.

const byId = (id) => document.getElementById(id);
const view = document.querySelector(".ns-view");
const bar = view.querySelector("header");
const panel = view.querySelector(".ns-panel");
const text = view.querySelector(".ns-text");
const paragraphs = [...text.querySelectorAll("p")];
const folds = [panel, ...panel.querySelectorAll("details")];
const pickers = [...bar.querySelectorAll("input")];
const isLong = view.classList.contains("ns-long");
const isNarrow = () => isLong && matchMedia("(max-width: 760px)").matches;
const picked = () => pickers.find((picker) => picker.checked).value;

/** The rank of the character that a mark, a label or a card belongs to, or undefined. */
function rankOf(element) {
  return element.className.match(/\bns-(\d+)\b/)?.[1];
}

function pick(rank) {
  const picker = pickers.find((each) => each.value === rank) ?? pickers[0];
  picker.checked = true;
  const row = picker.closest(".ns-picker");
  row.scrollLeft += picker.getBoundingClientRect().left - row.getBoundingClientRect().left - 120;
}

/** Give the paragraphs near this one their true heights, so that it does not move once in sight. */
function layOutAround(paragraph) {
  const number = paragraphs.indexOf(paragraph);
  for (const each of paragraphs.slice(Math.max(number - 40, 0), number + 40)) {
    each.style.contentVisibility = "visible";
  }
}

/** Unfold all that holds `element`, and scroll to it without moving the text if it is a chain's. */
function reveal(element) {
  for (let fold = element; (fold = fold.closest("details")); fold = fold.parentElement) {
    fold.open = true;
  }
  if (isLong && panel.contains(element)) {
    const offset = element.getBoundingClientRect().top - panel.getBoundingClientRect().top;
    if (offset < 100 || offset > panel.clientHeight - 50)
      panel.scrollTop += offset - (element.matches(".ns-chain") ? 50 : 120);
  } else {
    layOutAround(element.closest("p") ?? element.querySelector("p"));
    element.scrollIntoView({ block: element.matches("section") ? "start" : "nearest" });
  }
}

/** Mark the event in the address, both in the text and in its chains. */
function markChosen() {
  for (const each of view.querySelectorAll(".ns-chosen")) each.classList.remove("ns-chosen");
  const verb = byId(location.hash.match(/^#(\w+-\d+)/)?.[1]);
  if (!verb) return;
  for (const each of [verb, ...panel.querySelectorAll(`a[href="#${verb.id}"]`)]) {
    each.classList.add("ns-chosen");
  }
}

/** The number of the first paragraph that reaches below the bar. */
function firstVisibleParagraph() {
  let [low, high] = [0, paragraphs.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (paragraphs[middle].getBoundingClientRect().bottom > bar.offsetHeight) high = middle;
    else low = middle + 1;
  }
  return low;
}

// The place is kept as a paragraph, because those out of sight have only an estimated height.
function savePlace() {
  const paragraph = firstVisibleParagraph();
  const top = paragraphs[paragraph]?.getBoundingClientRect().top;
  const open = folds.flatMap((fold, number) => (fold.open ? [number] : []));
  history.replaceState({ paragraph, top, open, rank: picked(), panelTop: panel.scrollTop }, "");
}

function restorePlace(place) {
  markChosen();
  if (!place) {
    const target = byId(location.hash.slice(1));
    if (target) reveal(byId(target.id.replace(/^(\w+-\d+)-\d+$/, "$1")));
    if (target) reveal(target);
    return;
  }
  folds.forEach((fold, number) => (fold.open = place.open.includes(number)));
  panel.open ||= !isNarrow();
  pick(place.rank);
  panel.scrollTop = place.panelTop;
  const paragraph = paragraphs[place.paragraph];
  if (paragraph) {
    layOutAround(paragraph);
    scrollBy(0, paragraph.getBoundingClientRect().top - place.top);
  }
}

function follow(link) {
  // A verb with two characters leads to the chain of the one who is picked.
  const target = byId(`${link.id}-${picked()}`) ?? byId(link.hash.slice(1));
  savePlace();
  history.pushState(null, "", `#${target.id}`);
  markChosen();
  reveal(target);
  const verb = [link, target].find((each) => each.matches(".ns-verb"));
  if (verb && isNarrow()) verb.scrollIntoView({ block: "start" }); // clear of the sheet of chains
  if (target.matches("section")) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  savePlace();
}

let saving;
function savePlaceSoon() {
  clearTimeout(saving);
  saving = setTimeout(savePlace, 150);
}

view.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    follow(link);
  }
  const card = event.target.closest(".ns-chain > summary")?.parentElement;
  if (card && !card.open) pick(rankOf(card));
});
bar.addEventListener("change", () => {
  if (isLong && picked()) {
    const wasOpen = panel.open;
    for (const card of panel.querySelectorAll(".ns-chain")) card.open = false;
    reveal(panel.querySelector(`.ns-chain.ns-${picked()}`));
    panel.open = wasOpen;
  }
});
for (const kind of ["scroll", "toggle", "change"]) addEventListener(kind, savePlaceSoon, true);
addEventListener("popstate", () => {
  clearTimeout(saving);
  restorePlace(history.state);
});
history.scrollRestoration = "manual";
panel.open = !isNarrow();
const firstPlace = history.state;
restorePlace(firstPlace);
// The browser itself scrolls to the address's target while the page loads.
addEventListener("load", () => location.hash && restorePlace(firstPlace));
