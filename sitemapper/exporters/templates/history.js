// The fragment names what is chosen, so Back undoes a choice and a choice can be bookmarked.
const numbers = new Map(data.addresses.map((address, number) => [address, number]));
const chosen = (name) => new URLSearchParams(location.hash.slice(1)).get(name);

function follow() {
  const [page, dialog] = [numbers.get(chosen("page")), $("#page")];
  if (data.pages[page]) {
    dialog.replaceChildren(...drawPage(page));
    if (!dialog.open) dialog.showModal();
    dialog.firstChild.focus();
    return;
  }
  dialog.close();
  const node = nodeAt.get(numbers.get(chosen("map")));
  const problem = data.lists.problems[chosen("problem")] && $("#problems ul").reach(Number(chosen("problem")));
  problem?.querySelector("details")?.unfold();
  // On the way back the browser restores the place, which the reader may have scrolled from.
  if (history.state?.isVisited) return node && showInMap(node);
  history.replaceState({ isVisited: true }, "");
  const target = node ? showInMap(node) : problem;
  target?.scrollIntoView({ block: node ? "center" : "start" });
  focusRow(node ? target : problem?.querySelector("summary"));
}

$("#page").onclose = () => chosen("page") && !$("#page").open && history.pushState({ isVisited: true }, "", "#");
$("#page").addEventListener("click", (event) => event.target === $("#page") && event.offsetX < 0 && $("#page").close());
addEventListener("popstate", follow);
// By now a browser has put back what was typed before.
addEventListener("pageshow", () => setTimeout(() => $("#search").value && !$("#found").textContent && search()));
follow();
