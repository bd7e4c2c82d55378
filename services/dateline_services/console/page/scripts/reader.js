// The box that resolves a pasted text.

import { resolveText } from "./api.js";
import { byId } from "./dom.js";
import { plural } from "./format.js";
import { highlight } from "./highlight.js";
import { describeToponym } from "./toponym.js";

export function reader(map, showNeighbours) {
  let latest = 0;

  async function resolve({ move }) {
    const text = byId("text").value.toWellFormed();
    const request = ++latest;
    byId("text-status").textContent = "Reading…";
    const { toponyms = [], problem } = await resolveText(text).catch((error) => ({ problem: error.message }));
    if (request !== latest) return;

    Object.assign(byId("text-problem"), { hidden: !problem, textContent: problem ?? "" });
    byId("text-status").textContent = problem ? "" : summary(text, toponyms);
    byId("highlighted").hidden = toponyms.length === 0;
    byId("toponym").replaceChildren();
    const mark = highlight(byId("highlighted"), text, toponyms, choose);
    map.showToponyms(toponyms, choose, { move });
    if (toponyms.length) choose(0, { move: false });

    function choose(index, options = { move: true }) {
      const toponym = toponyms[index];
      mark(index);
      byId("toponym").replaceChildren(...describeToponym(toponym, showNeighbours));
      map.showChosen(toponym, options);
      if (toponym.place) showNeighbours(toponym.place, { move: false });
    }
  }

  byId("text-form").onsubmit = (event) => {
    event.preventDefault();
    resolve({ move: true });
  };
  byId("text").onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("text-form").requestSubmit();
  };
  // The box opens with an example, and the map stays on the whole world.
  resolve({ move: false });
}

function summary(text, toponyms) {
  if (!text.trim()) return "Paste some text first.";
  return toponyms.length ? `${plural(toponyms.length, "place name")}. Choose one.` : "No place names found.";
}
