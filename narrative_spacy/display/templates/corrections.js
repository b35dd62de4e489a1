// The dialogs in which a reader corrects a mention or a speaker, and reviews the corrections.

const form = byId("ns-correct").firstElementChild;
const NEW = " "; // no character's name
const NEARBY = 25; // marks on each side whose characters are offered first
const labelOf = (name) => characters.get(name)?.label ?? name;
const originals = new Map(); // the attributes of each mark before it was corrected
let corrections = [];
let current = [...owners];
let asked; // the index of the mark that the dialog is about

/** Run `action` on the browser's storage, which a private window may refuse. */
function withStorage(action) {
  try {
    action(localStorage, `narrative-spacy ${cast.key}`);
  } catch {
    addEventListener("beforeunload", warnOfLoss);
  }
}

function warnOfLoss(event) {
  if (corrections.length) event.preventDefault();
}

/** Each scope that a correction of this mark can have, with its description. */
function scopesOf(number) {
  const mark = marks[number];
  if (isSpeaker(mark)) return passage(mark) ? { speech: "this speech, with its “I”" } : {};
  const words = aliasOf(mark);
  const isNarrator = cast.firstPersons.includes(spelling(words)) && !mark.closest("q");
  const isAlias = !isPronoun(mark) && /^the |(^| )\p{Lu}\S*$/u.test(words.replace(/^The /, "the "));
  const hasSections = text.children.length > 1;
  return {
    mention:
      passage(mark) &&
      (isNarrator ? "only this word" : "this mention, and the pronouns that follow it"),
    narrator:
      isNarrator &&
      passage(mark, { fromHere: true }) &&
      `the narrator, from here to the end of the ${hasSections ? "section" : "text"}`,
    section:
      hasSections &&
      (isNarrator ? "the narrator of this section" : isAlias && `every “${words}” in this section`),
    alias: isAlias && `every “${words}” in the text, which parts it from the other names`,
    join: `all of ${labelOf(current[number])}, which joins the two characters`,
  };
}

function characterOptions(number) {
  const near = current.slice(Math.max(number - NEARBY, 0), number + NEARBY);
  const main = [...characters.values()].filter(({ rank }) => rank < pickers.length - 1);
  const all = [...main.map(({ name }) => name), ...corrections.map(({ to }) => to)];
  const nearby = all.filter((name) => near.includes(name));
  const groups = {
    Nearby: nearby,
    Others: all.filter((name) => !near.includes(name)),
    "Minor, nearby": near.filter((name) => name && !all.includes(name)),
  };
  const elements = Object.entries(groups).map(([label, names]) => {
    const group = Object.assign(document.createElement("optgroup"), { label });
    const remaining = [...new Set(names)].filter((name) => afterJoins(name, corrections) === name);
    group.append(...remaining.map((name) => new Option(labelOf(name), name)));
    return group;
  });
  return [new Option("someone new…", NEW), ...elements.filter((group) => group.children.length)];
}

function ask(mark) {
  asked = marks.indexOf(mark);
  const [before, words, after] = surroundings(mark, 25);
  byId("ns-question").textContent = isSpeaker(mark)
    ? "Who speaks here?"
    : `Who is “${words}” here?`;
  byId("ns-before").textContent = `… ${before}`;
  byId("ns-words").textContent = words;
  byId("ns-after").textContent = `${after} …`;
  byId("ns-now").textContent = `Now: ${mark.title}. Keep the same character to confirm it.`;
  form.character.replaceChildren(...characterOptions(asked));
  form.character.value = current[asked] ?? "";
  const scopes = Object.entries(scopesOf(asked)).filter(([, description]) => description);
  byId("ns-scopes").replaceChildren(
    ...scopes.map(([value, description], number) => {
      const label = document.createElement("label");
      const settings = {
        type: "radio",
        name: "scope",
        value,
        checked: !number && value !== "join",
        required: true,
      };
      label.append(Object.assign(document.createElement("input"), settings), description);
      return label;
    }),
  );
  form.querySelector("[value=apply]").disabled = !scopes.length;
  if (!passage(mark))
    byId("ns-now").append(" The text repeats this passage, so no row can name it.");
  showNameField();
  form.parentElement.showModal();
}

function showNameField() {
  byId("ns-new").hidden = form.elements.name.disabled = form.character.value !== NEW;
  form.elements.name.value = "";
}

function apply() {
  const typed = onOneLine(form.elements.name.value).trim();
  const known = [...characters.keys(), ...current].find(
    (name) => name && spelling(name) === spelling(typed),
  );
  const to = afterJoins(
    form.character.value === NEW ? (known ?? typed) : form.character.value,
    corrections,
  );
  const [from, scope] = [current[asked], form.scope.value];
  if (scope === "join" && from === to) return;
  const earlier = corrections.filter(
    (each) => each.mark !== asked || each.scope !== scope || scope === "join",
  );
  update([...earlier, { mark: asked, scope, from, to }]);
}

/** Whether a correction names this mark. The pronouns that follow are left to the resolver. */
function covers({ mark, scope, from }, other, number) {
  if (scope === "join") return current[number] === from;
  if (scope === "mention" || scope === "speech") return number === mark;
  const own = marks[mark];
  if (scope !== "alias" && !own.closest("section").contains(other)) return false;
  if (!isPronoun(own)) return spelling(other.textContent) === spelling(own.textContent);
  const isNarrator = cast.firstPersons.includes(spelling(other.textContent)) && !other.closest("q");
  return isNarrator && (scope === "section" || number >= mark);
}

function showAsCorrected(mark, name) {
  if (!originals.has(mark)) originals.set(mark, mark.cloneNode());
  const rank = characters.get(name)?.rank;
  mark.className = `${isSpeaker(mark) ? "ns-speaker " : ""}ns-${rank ?? "new"} ns-corrected`;
  mark.title = `${labelOf(name)}, by your correction`;
  if (isSpeaker(mark)) Object.assign(mark.dataset, { speaker: name, to: "" });
}

function describe({ mark, scope, from, to }) {
  const [before, words, after] = surroundings(marks[mark], 3);
  const subject = {
    mention: `“${words}” in “${before}${words}${after}”`,
    speech: `The speaker of “${words}…”`,
    narrator: `The narrator from “${words}${after}”`,
    section: `Every “${words}” in ${marks[mark].closest("section").querySelector("nav b")?.textContent}`,
    alias: `Every “${words}”`,
    join: `All of ${labelOf(from)}`,
  }[scope];
  return `${subject} is ${labelOf(to)}.`;
}

/** Replace the corrections, and show them in the text and in the list. */
function update(newCorrections) {
  corrections = newCorrections;
  withStorage((storage, key) =>
    corrections.length
      ? storage.setItem(key, JSON.stringify(corrections))
      : storage.removeItem(key),
  );
  for (const [mark, original] of originals) {
    for (const { name, value } of original.attributes) mark.setAttribute(name, value);
    if (!original.dataset.to) delete mark.dataset.to;
  }
  current = [...owners];
  for (const correction of corrections) {
    marks.forEach((mark, number) => {
      if (covers(correction, mark, number))
        showAsCorrected(mark, (current[number] = correction.to));
    });
  }
  byId("ns-corrections").textContent =
    `Corrections${corrections.length ? ` (${corrections.length})` : ""}`;
  byId("ns-corrections").classList.toggle("ns-main", corrections.length > 0);
  byId("ns-none").hidden = corrections.length > 0;
  byId("ns-download").disabled = !corrections.length && !cast.rows.length;
  byId("ns-list").replaceChildren(...corrections.map(listItem));
}

function listItem(correction) {
  const item = document.createElement("li");
  const undo = Object.assign(document.createElement("button"), {
    type: "button",
    textContent: "Undo",
  });
  undo.addEventListener("click", () => update(corrections.filter((each) => each !== correction)));
  item.append(describe(correction), undo);
  return item;
}

function download() {
  const href = URL.createObjectURL(new Blob([castFile(corrections)], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: "cast.csv" }).click();
}

let lastDoubt;
/** Focus the next doubtful mark of the picked character, or of anyone but the minor chains. */
function nextDoubt() {
  const doubts = [
    ...text.querySelectorAll(`.ns-doubtful${picked() ? `.ns-${picked()}` : ":not(.ns-minor)"}`),
  ];
  const top = lastDoubt?.getBoundingClientRect().top;
  const start = top > 0 && top < innerHeight ? lastDoubt : paragraphs[firstVisibleParagraph()];
  lastDoubt =
    doubts.find((mark) => start.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING) ??
    doubts[0];
  if (!lastDoubt) return;
  layOutAround(lastDoubt.closest("p"));
  lastDoubt.scrollIntoView({ block: "start" });
  lastDoubt.focus({ preventScroll: true });
}

text.addEventListener("click", ({ target }) => {
  if (target.matches("mark, .ns-speaker") && getSelection().isCollapsed) ask(target);
});
text.addEventListener("keydown", (event) => {
  if (event.target.matches("mark, .ns-speaker") && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    ask(event.target);
  }
});
form.character.addEventListener("change", showNameField);
form.addEventListener("submit", ({ submitter }) => submitter?.value === "cancel" || apply());
byId("ns-corrections").addEventListener("click", () => byId("ns-review").showModal());
byId("ns-download").addEventListener("click", download);
byId("ns-next").addEventListener("click", nextDoubt);

for (const mark of marks) Object.assign(mark, { tabIndex: 0, role: "button" });
withStorage((storage, key) => (corrections = JSON.parse(storage.getItem(key)) ?? []));
update(corrections);
byId("ns-next").hidden = !text.querySelector(".ns-doubtful");
bar.querySelector(".ns-tools").hidden = byId("ns-hint").hidden = false;
view.classList.add("ns-live");
