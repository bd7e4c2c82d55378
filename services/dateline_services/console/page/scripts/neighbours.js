// A place's strongest neighbours in the network.

import { neighboursOf } from "./api.js";
import { barRow, byId, element } from "./dom.js";
import { fullName } from "./format.js";

/** Returns the function that shows a place's neighbours. */
export function neighboursPanel(map) {
  const status = byId("neighbours-status");
  const list = byId("neighbours");
  let latest = 0;

  async function show(query, { move }) {
    const request = ++latest;
    const { place, neighbours = [], problem } = await neighboursOf(query).catch((error) => ({ problem: error.message }));
    if (request !== latest) return;

    const hadFocus = list.contains(document.activeElement);
    status.className = problem ? "problem" : "quiet";
    status.textContent = problem ?? summary(place, neighbours);
    list.replaceChildren(
      ...neighbours.map(({ place: other, dicos }) => {
        const name = element("button", { className: "name", onclick: () => showPlace(other) }, fullName(other));
        return barRow(name, dicos / neighbours[0].dicos, dicos.toFixed(3));
      }),
    );
    if (hadFocus) (list.querySelector("button") ?? byId("place")).focus();
    map.showNeighbours(place, neighbours, { move });
  }

  const showPlace = (place, options = { move: true }) => show(place.geonames_id, options);

  byId("place-form").onsubmit = (event) => {
    event.preventDefault();
    show(byId("place").value, { move: true });
  };
  return showPlace;
}

function summary(place, neighbours) {
  return neighbours.length
    ? `Written about with ${fullName(place)}:`
    : `${fullName(place)} has no neighbours yet. It gains them as documents name it beside other places.`;
}
