document.documentElement.classList.add("js");
if (remembered("devloop-theme")) document.documentElement.dataset.theme = remembered("devloop-theme");

buildRevisions();
all("[data-tabs]").forEach(buildTabs);
if (pinned) {
  pinRevision();
  load("assets/site.js").then(() => buildMenu(window.DEVLOOP_SITE));
} else {
  buildMenu(window.DEVLOOP_SITE);
}
linkToServer();
// On a phone a drawing scrolls sideways, which the keyboard must be able to do too.
for (const drawing of all("figure > svg")) drawing.parentElement.tabIndex = 0;
reveal();

addEventListener("hashchange", reveal);
// A link to the present address changes no hash, and its target may be behind another tab by now.
addEventListener("click", (event) => event.target.closest("a")?.href === location.href && reveal());
addEventListener("keydown", (event) => {
  const typing = event.target.closest?.("input, textarea");
  if (((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "k") || (event.key === "/" && !typing)) {
    event.preventDefault();
    openSearch();
  }
});
