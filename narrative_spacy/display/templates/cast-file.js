// The cast file that says what the reader's corrections say. docs/cast.md describes its rows.
//
// A correction is {mark, scope, from, to}: an index into `marks`, one of the keys of `ROWS`, and two
// characters by their names in the file. `cast` comes from cast_data.py.

const cast = JSON.parse(byId("ns-cast").textContent);
const marks = [...text.querySelectorAll("mark, .ns-speaker")];
const characters = new Map(cast.characters.map((each, rank) => [each.name, { ...each, rank }]));
const COLUMNS = ["alias", "character", "gender", "section", "doc_id", "passage"];
const [LEAST_CONTEXT, MOST_CONTEXT] = [5, 320]; // words on each side

const spelling = (words) =>
  words
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
const onOneLine = (words) => words.replace(/\s+/g, " ");
const isSpeaker = (mark) => mark.matches(".ns-speaker");
const isPronoun = (mark) => cast.pronouns.includes(spelling(mark.textContent));
const sectionOf = (mark) => `#${[...text.children].indexOf(mark.closest("section"))}`;
const originalOwner = (mark) => cast.characters[rankOf(mark)]?.name;
const owners = marks.map(originalOwner);
const mentionsOf = (name) => marks.filter((mark, at) => owners[at] === name && !isSpeaker(mark));

/** The text before a mark, its own words, and the text after. A speaker's are its speech's first. */
function surroundings(mark, reach) {
  const paragraph = mark.closest("p");
  const number = paragraphs.indexOf(paragraph);
  const range = document.createRange();
  range.setStart(paragraph, 0);
  range.setEndBefore(mark);
  const start = range.toString().length;
  range.selectNodeContents(mark.closest("q") ?? paragraph);
  range.setStartAfter(mark);
  const words = isSpeaker(mark)
    ? range.toString().match(/^\s*(\S*\s*){0,3}\S*/)[0]
    : mark.textContent;
  const contents = (from, to) => paragraphs.slice(Math.max(from, 0), to).map((p) => p.textContent);
  const before = [...contents(number - reach, number), paragraph.textContent.slice(0, start)];
  const after = [
    paragraph.textContent.slice(start + words.length),
    ...contents(number + 1, number + 1 + reach),
  ];
  return [
    onOneLine(before.join(" "))
      .split(" ")
      .slice(-reach - 1)
      .join(" "),
    onOneLine(words),
    onOneLine(after.join(" "))
      .split(" ")
      .slice(0, reach + 1)
      .join(" "),
  ];
}

let letters;
/** Words around a mark that occur only once in the text, or undefined if there are none. */
function passage(mark, { fromHere = false } = {}) {
  letters ??= spelling(paragraphs.map((paragraph) => paragraph.textContent).join(""));
  for (let reach = LEAST_CONTEXT; reach <= MOST_CONTEXT; reach *= 2) {
    // Brackets and ellipses have a meaning in a passage, so those of the text are left out.
    const parts = surroundings(mark, reach).map((part) => part.replace(/[[\]…]|\.\.\./g, " "));
    const found = fromHere ? parts[1] + parts[2] : `${parts[0]}[${parts[1]}]${parts[2]}`;
    const key = spelling(found);
    if (letters.indexOf(key) === letters.lastIndexOf(key)) return found.trim();
  }
}

const aliasOf = (mark) => onOneLine(mark.textContent).replace(/[[\]]/g, "");
const mentionRow = (mark) => ({ alias: aliasOf(mark), passage: passage(mark) ?? null });

/** The rows, without their character, that stand for all of a chain. */
function wholeChain(name) {
  const { aliases = [], narrates = [], isListed = true } = characters.get(name) ?? {};
  const rows = [
    ...aliases.map((alias) => ({ alias })),
    ...narrates.map((section) => ({ alias: "I", section })),
  ];
  if (isListed || narrates.length || aliases.includes(name)) return rows;
  const isCovered = (mark) => isPronoun(mark) || aliases.includes(aliasOf(mark));
  return [
    ...rows,
    ...mentionsOf(name)
      .filter((mark, at) => !at || !isCovered(mark))
      .map(mentionRow),
  ];
}

const ROWS = {
  mention: (mark) => [mentionRow(mark)],
  speech: (mark) => [{ alias: "speaker", passage: passage(mark) ?? null }],
  narrator: (mark) => [{ alias: "narrator", passage: passage(mark, { fromHere: true }) ?? null }],
  section: (mark) => [{ alias: isPronoun(mark) ? "I" : aliasOf(mark), section: sectionOf(mark) }],
  alias: (mark) => [{ alias: aliasOf(mark) }],
  join: (mark, from) => wholeChain(from),
};

/** The fewest rows that tell the resolver which chain a name in the file means. */
function identifyingRows(name, corrected) {
  const character = characters.get(name);
  if (!character || character.isListed) return [];
  if (character.aliases.includes(name)) return [{ alias: name }];
  if (character.narrates.length) return wholeChain(name);
  const [first] = mentionsOf(name);
  return first && !corrected.has(first) ? [mentionRow(first)] : [];
}

/** The name that a character has after the joins among `corrections`. */
function afterJoins(name, corrections) {
  const joins = corrections.filter(({ scope }) => scope === "join");
  return joins.reduce((now, { from, to }) => (now === from ? to : now), name);
}

/** The rows in force, then those that identify the characters, then the corrections. The last wins. */
function castRows(corrections) {
  const single = corrections.filter(({ scope }) => scope === "mention" || scope === "speech");
  const corrected = new Set(single.map(({ mark }) => marks[mark]));
  const replaced = new Set([...corrected].flatMap((mark) => mark.dataset.rows?.split(" ") ?? []));
  const given = (character) => (row) => ({ ...row, character, doc_id: cast.docId });
  // A character that a part is taken from is listed too, or the resolver could join them again.
  const isParting = ({ scope, to }) => ["alias", "section"].includes(scope) || !characters.has(to);
  const named = new Set(
    corrections.flatMap((each) => (isParting(each) ? [each.to, each.from] : [each.to])),
  );
  const rows = [
    ...cast.rows.filter((_, number) => !replaced.has(`${number}`)),
    ...[...named].flatMap((name) => identifyingRows(name, corrected).map(given(name))),
    ...corrections.flatMap(({ mark, scope, from, to }) =>
      ROWS[scope](marks[mark], from).map(given(to)),
    ),
  ];
  const unique = new Map();
  for (const row of rows.filter(({ passage }) => passage !== null)) {
    const character = afterJoins(row.character, corrections);
    const key = [spelling(row.alias), row.section, row.doc_id, row.passage].join("\n");
    const earlier = unique.get(key)?.character === character ? unique.get(key).gender : "";
    unique.set(key, {
      ...row,
      character,
      gender: (character === row.character && row.gender) || earlier,
    });
  }
  return [...unique.values()];
}

/** As in outputs/spreadsheets.py, an apostrophe keeps a spreadsheet from running a cell. */
function csvCell(cell = "") {
  const safe = /^'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/.test(cell) ? `'${cell}` : cell;
  return `"${safe.replaceAll('"', '""')}"`;
}

function castFile(corrections) {
  const lines = castRows(corrections).map((row) => COLUMNS.map((column) => csvCell(row[column])));
  return `\ufeff${[COLUMNS, ...lines].join("\r\n")}\r\n`;
}
