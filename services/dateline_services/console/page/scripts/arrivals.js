// Resolutions as they arrive: dots on the map, and a list of the latest.

import { arrivalsAfter } from "./api.js";
import { byId, element } from "./dom.js";
import { fullName } from "./format.js";
import { poll } from "./poll.js";

const PAUSE_MS = 700;
const MAX_ROWS = 30;
const MAX_NAMES_IN_ROW = 6;

export function watchArrivals(map, choosePlace) {
  const list = byId("arrivals");
  let cursor = 0;
  let paused = false;

  byId("pause").onclick = ({ target }) => {
    paused = !paused;
    target.textContent = paused ? "Resume" : "Pause";
  };

  poll(async () => {
    // The light in the masthead reports a failure, so here it only means that nothing is new.
    const reply = paused ? null : await arrivalsAfter(cursor).catch(() => null);
    if (!reply || paused) return;
    cursor = reply.cursor;
    map.addArrivals(reply.arrivals.flatMap((arrival) => arrival.places));
    // Rows hold still under the pointer or the keyboard's focus, or they could not be chosen.
    if (list.matches(":hover") || list.querySelector(":focus-visible")) return;
    list.prepend(...reply.arrivals.slice(-MAX_ROWS).reverse().map((arrival) => row(arrival, choosePlace)));
    while (list.children.length > MAX_ROWS) list.lastChild.remove();
    byId("no-arrivals").hidden = list.children.length > 0;
  }, PAUSE_MS);
}

function row({ id, deleted, places }, choosePlace) {
  const names = places.slice(0, MAX_NAMES_IN_ROW).map(({ match, place }) =>
    element(
      "button",
      { className: "name", title: fullName(place), onclick: () => choosePlace(place) },
      element("i", { className: `key ${match}` }),
      match === "within" ? `within ${place.name}` : place.name,
    ),
  );
  const nothing = element("span", { className: "quiet" }, deleted ? "deleted" : "no places");
  const label = element("span", { className: "id", title: id }, id);
  return element("li", {}, element("span", {}, ...(names.length ? names : [nothing])), label);
}
