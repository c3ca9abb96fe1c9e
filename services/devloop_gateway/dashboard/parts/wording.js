// Two wordings, with the words in which they differ marked.
import { html } from "../lib/html.js";

const MOST_PAIRS = 250_000;
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const words = (text) => Array.from(segmenter.segment(text), (one) => one.segment);

/** For each of `own`, whether it is in the longest sequence that both have. Very long texts are compared as sets. */
function shared(own, theirs) {
  if (own.length * theirs.length > MOST_PAIRS) return own.map(Set.prototype.has, new Set(theirs));
  const longest = Array.from({ length: own.length + 1 }, () => new Uint32Array(theirs.length + 1));
  for (let a = own.length - 1; a >= 0; a--) {
    for (let b = theirs.length - 1; b >= 0; b--) {
      longest[a][b] = own[a] === theirs[b] ? longest[a + 1][b + 1] + 1 : Math.max(longest[a + 1][b], longest[a][b + 1]);
    }
  }
  let b = 0;
  return own.map((word, a) => {
    while (b < theirs.length && word !== theirs[b] && longest[a][b + 1] > longest[a + 1][b]) b++;
    return word === theirs[b] && ++b > 0;
  });
}

/** `text`, with what `other` lacks inside `mark` elements: ins, del or mark. */
export function Against({ text, other, mark }) {
  const own = words(text);
  const same = shared(own, words(other));
  const stretches = [];
  own.forEach((word, at) => {
    const differs = !same[at] || (word === " " && same[at - 1] === false && same[at + 1] === false);
    if (stretches.at(-1)?.differs === differs) stretches.at(-1).text += word;
    else stretches.push({ differs, text: word });
  });
  return stretches.map((one) => (one.differs ? html`<${mark}>${one.text}<//>` : one.text));
}

export const Reworded = ({ before, after }) => html`
  <p class="soft"><${Against} text=${before} other=${after} mark="del" /></p>
  <p><${Against} text=${after} other=${before} mark="ins" /></p>`;
