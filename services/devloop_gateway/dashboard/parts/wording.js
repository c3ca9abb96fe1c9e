// Two wordings, with the stretch in which they differ marked.
import { html } from "../lib/html.js";

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const words = (text) => Array.from(segmenter.segment(text), (one) => one.segment);

/** `text`, with what `other` lacks inside a `mark` element: ins or del. */
export function Against({ text, other, mark }) {
  const [own, theirs] = [words(text), words(other)];
  const most = Math.min(own.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < most && own[head] === theirs[head]) head++;
  while (head + tail < most && own.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const end = own.length - tail;
  const middle = own.slice(head, end).join("");
  return html`${own.slice(0, head).join("")}${middle && html`<${mark}>${middle}<//>`}${own.slice(end).join("")}`;
}

export const Reworded = ({ before, after }) => html`
  <p class="soft"><${Against} text=${before} other=${after} mark="del" /></p>
  <p><${Against} text=${after} other=${before} mark="ins" /></p>`;
