document.documentElement.classList.add("js");
if (remembered("devloop-theme")) document.documentElement.dataset.theme = remembered("devloop-theme");

buildRevisions();
all("[data-tabs]").forEach(buildTabs);
if (pinned) {
  for (const link of all("a[href]")) link.setAttribute("href", link.getAttribute("href").replace(/\.html(?=#|$)/, `.html${pinned}`));
  load("assets/site.js").then(() => buildMenu(window.DEVLOOP_SITE));
} else {
  buildMenu(window.DEVLOOP_SITE);
}
reveal();

addEventListener("hashchange", reveal);
addEventListener("beforeprint", () => all("details").forEach((details) => (details.open = true)));
addEventListener("keydown", (event) => {
  const typing = event.target.closest?.("input, textarea");
  if (((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "k") || (event.key === "/" && !typing)) {
    event.preventDefault();
    openSearch();
  }
});
