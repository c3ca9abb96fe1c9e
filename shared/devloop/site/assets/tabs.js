const panelOf = (tab) => document.getElementById(tab.getAttribute("aria-controls"));

function selectTab(chosen) {
  for (const tab of chosen.parentElement.children) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    panelOf(tab).hidden = tab !== chosen;
  }
}

function buildTabs(box) {
  for (const tab of all("[role=tab]", box)) {
    const panel = panelOf(tab);
    if (!panel.dataset.takes) continue;
    panel.append(...all(`article > section[data-group="${panel.dataset.takes}"]`));
    const count = all("[data-item]", panel).length;
    if (count) tab.append(make("span", { class: "count" }, `${count}`));
    else [tab, panel].forEach((node) => node.remove());
  }
  const tabs = all("[role=tab]", box);
  if (!tabs.length) return box.remove();
  tabs.forEach((tab, place) => {
    tab.addEventListener("click", () => selectTab(tab));
    tab.addEventListener("keydown", (event) => {
      const wanted = { ArrowRight: place + 1, ArrowLeft: place - 1, Home: 0, End: -1 }[event.key];
      if (wanted === undefined) return;
      event.preventDefault();
      const next = tabs.at(wanted % tabs.length);
      selectTab(next);
      next.focus();
    });
  });
  selectTab(tabs[0]);
}

/** Opens whatever hides the address's target. */
function reveal() {
  findInHistory();
  const target = document.getElementById(location.hash.slice(1));
  const panel = target?.closest("[role=tabpanel]");
  if (panel) selectTab(document.getElementById(panel.getAttribute("aria-labelledby")));
  all(".target").forEach((node) => node.classList.remove("target"));
  if (target?.dataset.item) target.classList.add("target");
  target?.scrollIntoView({ block: target.offsetHeight < innerHeight / 2 ? "center" : "start" });
}
