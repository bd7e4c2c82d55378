// The world map, in Leaflet, with a layer each for arrivals, the user's text and a place's neighbours.

import { byId, element } from "./dom.js";
import { fullName } from "./format.js";

const WORLD = [[-55, -168], [71, 180]];
// The outline has no streets, so a closer view would show nothing.
const FIT = { maxZoom: 5, padding: [50, 50] };
const MAX_ARRIVALS = 600;
const MAX_RIPPLES = 12;
const RIPPLE_MS = 1400;

const position = (place) => [place.lat, place.lon];

function dot(place, className, radius, label = fullName(place), tooltip = {}) {
  // Leaflet reads a string as HTML, so the label goes in as an element.
  const content = element("span", {}, label);
  const marker = L.circleMarker(position(place), { className, radius });
  // Leaflet listens for focus, which in SVG would make each of hundreds of dots a tab stop. The lists serve the keyboard.
  marker.on("add", () => marker.getElement().setAttribute("tabindex", "-1"));
  return marker.bindTooltip(content, { direction: "top", offset: [0, -2], ...tooltip });
}

export class WorldMap {
  #map;
  #choosePlace;
  #arrivals = new Map();
  #layers = {};

  constructor(choosePlace) {
    this.#choosePlace = choosePlace;
    this.#map = L.map("map", { zoomSnap: 0, maxZoom: 9, maxBounds: [[-85, -270], [85, 270]] });
    this.#map.attributionControl.setPosition("bottomleft").setPrefix(false).addAttribution("Natural Earth");
    this.#map.fitBounds(WORLD);
    new ResizeObserver(() => this.#map.invalidateSize()).observe(byId("map"));
    byId("whole-world").onclick = () => this.#map.fitBounds(WORLD);
    for (const name of ["neighbours", "toponyms", "chosen"]) this.#layers[name] = L.layerGroup().addTo(this.#map);
    this.#drawLand();
  }

  /** Keeps one dot for each place, larger the more often it is named, and forgets those named longest ago. */
  addArrivals(found) {
    for (const { match, place } of found) {
      const key = `${match} ${place.geonames_id}`;
      const entry = this.#arrivals.get(key) ?? { times: 0, marker: this.#arrivalDot(match, place) };
      entry.times += 1;
      entry.marker.setRadius((match === "within" ? 7 : 3) + Math.min(4, Math.log(entry.times)));
      this.#arrivals.delete(key);
      this.#arrivals.set(key, entry);
    }
    for (const [key, { marker }] of this.#arrivals) {
      if (this.#arrivals.size <= MAX_ARRIVALS) break;
      marker.remove();
      this.#arrivals.delete(key);
    }
    for (const { place } of found.slice(-MAX_RIPPLES)) {
      const ripple = L.circleMarker(position(place), { className: "ripple", radius: 18, interactive: false });
      ripple.addTo(this.#map);
      setTimeout(() => ripple.remove(), RIPPLE_MS);
    }
  }

  showToponyms(toponyms, choose, { move }) {
    const markers = new Map();
    for (const [index, { match, place }] of toponyms.entries()) {
      const key = `${match} ${place?.geonames_id}`;
      if (!place || markers.has(key)) continue;
      markers.set(key, dot(place, `yours ${match}`, match === "within" ? 11 : 5).on("click", () => choose(index)));
    }
    this.#replace("chosen", []);
    this.#replace("toponyms", [...markers.values()]);
    if (move) this.#fit([...markers.values()]);
  }

  showChosen({ match, place, alternatives }, { move }) {
    const markers = alternatives.map((other) => dot(other.place, "alternative", 3.5, `Or ${fullName(other.place)}`));
    if (place) {
      const [radius, label] = match === "within" ? [11, `Within ${place.name}`] : [6.5, place.name];
      markers.push(dot(place, `yours chosen ${match}`, radius, label, { permanent: true, offset: [0, -radius] }));
    }
    this.#replace("chosen", markers);
    if (place && move) this.#map.panInside(position(place), FIT);
  }

  showNeighbours(place, neighbours, { move }) {
    const edges = neighbours.map((other) => {
      const weight = 0.8 + (2.2 * other.dicos) / neighbours[0].dicos;
      return L.polyline([position(place), position(other.place)], { className: "edge", weight, interactive: false });
    });
    const places = place ? [...neighbours.map((other) => other.place), place] : [];
    const markers = places.map((each) => dot(each, "neighbour", 4).on("click", () => this.#choosePlace(each)));
    this.#replace("neighbours", [...edges, ...markers]);
    for (const name of ["toponyms", "chosen"]) this.#layers[name].eachLayer((marker) => marker.bringToFront());
    if (move) this.#fit(markers);
  }

  #arrivalDot(match, place) {
    const label = match === "within" ? `Somewhere within ${fullName(place)}` : fullName(place);
    const marker = dot(place, `arrival ${match}`, 3, label).on("click", () => this.#choosePlace(place));
    return marker.addTo(this.#map).bringToBack();
  }

  #replace(name, shapes) {
    this.#layers[name].clearLayers();
    for (const shape of shapes) this.#layers[name].addLayer(shape);
  }

  #fit(markers) {
    if (markers.length) this.#map.fitBounds(markers.map((marker) => marker.getLatLng()), FIT);
  }

  async #drawLand() {
    // The land has a drawing of its own, so that a new dot does not repaint it.
    this.#map.createPane("land").style.zIndex = 200;
    const options = { pane: "land", renderer: L.svg({ pane: "land", padding: 0.5 }), interactive: false };
    const outline = await (await fetch("map/world.geojson")).json();
    L.geoJSON(outline, { ...options, style: (feature) => ({ className: feature.properties.kind }) }).addTo(this.#map);
  }
}
