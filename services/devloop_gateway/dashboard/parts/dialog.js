import { html, useId, useLayoutEffect, useRef } from "../lib/html.js";

/** Open for as long as it is drawn. The browser traps the focus, closes it on Escape and gives the focus back. */
export function Dialog({ title, onClose, children, ...rest }) {
  const [node, id] = [useRef(null), useId()];
  useLayoutEffect(() => {
    const dialog = node.current;
    dialog.showModal();
    return () => dialog.close();
  }, []);
  const closed = (event) => event.target.isConnected && onClose();
  return html`
    <dialog ref=${node} aria-labelledby=${id} onClose=${closed} ...${rest}><h2 id=${id}>${title}</h2>${children}</dialog>`;
}
