// Which entries of the search index match what was typed.
const HAN = /[\u3400-\u9fff]/;
const ITEM_ID = /^[A-Z]+-\d+$/;
const TYPED_ID = /^([a-z]+)[- ]?(\d+)$/;
// Letters and digits, with the signs that may stand inside a word or a number: sign-in, can't, 99.5, 1,000, 9:30.
const WORD = /[\p{L}\p{M}\p{N}]+(?:(?:[-']|(?<=\d)[.,:](?=\d))[\p{L}\p{M}\p{N}]+)*/gu;
const ENDING = /^([a-z-]{3,}?([a-z]))(\2?ing|ies|\2?ed|es|'?s)$/;
const HYPHENS = "\\-\\u2010-\\u2013\\u2212";
const BETWEEN_WORDS = "[^\\p{L}\\p{N}]*";

/** One case, one width, one hyphen and one apostrophe. */
function fold(text) {
  return text.normalize("NFKC").toLowerCase().replace(/[\u2010-\u2013\u2212]/g, "-").replace(/[‘’]/g, "'");
}

/** R-007, r7 and R 07 are the same id. */
const idKey = (letters, digits) => `${letters}-${Number(digits)}`;

function searchable(entry) {
  const ownId = ITEM_ID.test(entry.anchor) ? fold(entry.anchor) : "";
  const heading = fold(entry.title);
  return { ...entry, heading, id: ownId && idKey(...ownId.split("-")), body: `${heading} ${fold(entry.text)} ${ownId}` };
}

/** Chinese has no spaces, so the browser finds its words. */
function splitChinese(word) {
  if (!HAN.test(word) || !Intl.Segmenter) return [word];
  const pieces = [...new Intl.Segmenter("zh", { granularity: "word" }).segment(word)];
  return pieces.filter((piece) => piece.isWordLike).map((piece) => piece.segment);
}

/** A pattern that finds the word with or without the hyphens, apostrophes and commas inside it. */
function sourceOf(word) {
  const parts = [...word.replace(/[',]/g, "")].map((character, place) => {
    if (character === "-") return `[${HYPHENS} ]?`;
    if (character === ".") return "\\.";
    if (place === 0) return character;
    return /\d/.test(character) ? `,?${character}` : `[${HYPHENS}'’]?${character}`;
  });
  return parts.join("");
}

/** The item of that id, even a retired one, and then those that name it. */
function findById(entries, letters, digits) {
  const id = idKey(letters, digits);
  const named = new RegExp(`\\b${letters}-0*${Number(digits)}\\b`);
  const own = entries.filter((entry) => entry.id === id);
  const naming = entries.filter((entry) => entry.id !== id && !entry.status && named.test(entry.body));
  return [...own, ...naming];
}

function findByWords(entries, typed, words, phrase) {
  const patterns = words.map((source) => new RegExp(source, "u"));
  function score({ heading, body, anchor }) {
    let points = -Math.min(body.length / 1000, 1);
    if (heading === typed) points += 8;
    if (body.includes(typed)) points += 6;
    else if (phrase.test(body)) points += 4;
    if (phrase.test(heading)) points += 2;
    if (anchor.startsWith("R-")) points += 1;
    if (anchor.startsWith("s-")) points -= 3;
    return points;
  }
  return entries
    .filter((entry) => !entry.status && patterns.every((pattern) => pattern.test(entry.body)))
    .map((entry) => ({ entry, points: score(entry) }))
    .sort((first, second) => second.points - first.points)
    .map(({ entry }) => entry);
}

/** Gives the `hits`, best first, and the patterns of what to mark in them, of which the first that occurs is used. */
function find(entries, input) {
  const typed = fold(input).trim();
  const typedWords = (typed.match(WORD) ?? []).flatMap(splitChinese);
  if (!typedWords.length) return { hits: [], marks: [] };

  // English loses its endings, so "orders" finds "order".
  const words = typedWords.map((word) => sourceOf(word.replace(ENDING, "$1")));
  const phrase = new RegExp(`(${typedWords.map(sourceOf).join(BETWEEN_WORDS)})`, "iu");
  const id = typedWords.join(" ").match(TYPED_ID);
  const byId = id ? findById(entries, id[1], id[2]) : [];
  if (byId.length) return { hits: byId, marks: [phrase] };
  return { hits: findByWords(entries, typed, words, phrase), marks: [phrase, new RegExp(`(${words.join("|")})`, "iu")] };
}
