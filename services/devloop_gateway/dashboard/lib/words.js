import phrases from "../phrases.js";
import { language } from "./preferences.js";

const RELAYED = / \(relayed by a coding agent\)$/;

const locale = () => (language.get() === "zh" ? "zh-CN" : "en");

export const number = (value) => value.toLocaleString(locale());

/** A phrase is [English, Chinese]. The English may be "one|many", chosen by `n`. */
export function say(key, values = {}) {
  const forms = (phrases[key]?.[language.get() === "zh" ? 1 : 0] ?? key).split("|");
  const shown = (value) => (typeof value === "number" ? number(value) : value);
  return (values.n === 1 ? forms[0] : forms.at(-1)).replace(/\{(\w+)\}/g, (_, name) => shown(values[name]));
}

/** The word for one of the API's values. One that has none yet is shown as it is. */
export const term = (value, group = "is") =>
  `${group}_${value}` in phrases ? say(`${group}_${value}`) : value.replaceAll("_", " ");

/** Who did something. With no tokens, the API calls everyone "user". */
export function who(origin) {
  const name = origin.replace(RELAYED, "");
  const shown = name === "user" ? say("someone") : name;
  return name === origin ? shown : say("relayed", { name: shown });
}

/** A field of a request, by its label: "modules.2.name" is "Modules 3, Name". */
export function fieldName(path) {
  const labels = [];
  for (const part of path.split(".")) {
    if (/^\d+$/.test(part)) labels.push(`${labels.pop()} ${Number(part) + 1}`);
    else labels.push(say(`field_${part}` in phrases ? `field_${part}` : part));
  }
  return labels.join(say("comma"));
}

export const moment = (ts) => new Date(ts).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" });

export const spent = ({ input_tokens, output_tokens, cost_usd, price_assumed }) =>
  say(price_assumed ? "spent_assumed" : "spent", {
    n: input_tokens + output_tokens,
    cost: `$${cost_usd.toFixed(cost_usd && cost_usd < 0.1 ? 4 : 2)}`,
  });
