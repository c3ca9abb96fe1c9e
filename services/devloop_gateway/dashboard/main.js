import { html, render } from "./lib/html.js";
import { identify } from "./lib/session.js";
import { App } from "./views/app.js";
import { Refused, takeProblem } from "./views/refused.js";

const problem = takeProblem();
if (!problem) identify();
render(problem ? html`<${Refused} problem=${problem} />` : html`<${App} />`, document.getElementById("app"));
