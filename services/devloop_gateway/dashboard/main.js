import { html, render } from "./lib/html.js";
import { identify } from "./lib/session.js";
import { App } from "./views/app.js";

identify();
render(html`<${App} />`, document.getElementById("app"));
