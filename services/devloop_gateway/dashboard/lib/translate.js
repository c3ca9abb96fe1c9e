// The server's messages, which are in English, in the reader's language. messages.toml says how they are matched.
import messages from "../messages.js";
import { language } from "./preferences.js";

const BLANK = /\{(\w+)\}/g;
const SENTENCE_END = /(?<=\.) (?=\S)/;
// Longer than any sentence in the table with its blanks filled. It bounds the time that matching takes.
const LONGEST_SENTENCE = 600;

const escaped = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
const WORDS = new Map(Object.entries(messages.words));

function compile([template, wording]) {
  const pieces = template.split(BLANK).map((piece, place) => {
    if (place % 2 === 0) return escaped(piece);
    return `(?<${piece}>${piece.startsWith("id") ? "\\S+" : ".+?"})`;
  });
  const [en, zh] = Array.isArray(wording) ? wording : [template, wording];
  return { pattern: new RegExp(`^${pieces.join("")}$`), fixedLength: template.replace(BLANK, "").length, en, zh };
}

// Where two match, the one with more words of its own is meant.
const RULES = Object.entries(messages.sentences).map(compile).sort((first, second) => second.fixedLength - first.fixedLength);

function translateSentence(sentence, chinese) {
  const rule = sentence.length <= LONGEST_SENTENCE && RULES.find(({ pattern }) => pattern.test(sentence));
  if (!rule) return sentence;
  const values = sentence.match(rule.pattern).groups;
  function fill(_, blank) {
    const value = values[blank];
    if (!blank.startsWith("word") || !WORDS.has(value)) return value;
    return chinese ? WORDS.get(value) : value.replaceAll("_", " ");
  }
  return (chinese ? rule.zh : rule.en).replace(BLANK, fill);
}

/** A sentence that the table lacks is left as it is. */
export function translate(text) {
  const chinese = language.get() === "zh";
  const sentences = (text ?? "").split(SENTENCE_END).map((sentence) => translateSentence(sentence, chinese));
  return sentences.filter(Boolean).join(" ").replaceAll("。 ", "。");
}
