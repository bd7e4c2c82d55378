"use strict";
const LISTED_PLACES = 300;
const OUTLINE = {
  country: { color: "#b7bdbf", weight: 0.8, fillColor: "#f8f6f0", fillOpacity: 1 },
  borders: { color: "#d8d8d2", weight: 0.7 },
  lakes: { stroke: false, fillColor: "#d9e6ee", fillOpacity: 1 },
};
const EXACT = { color: "#fff", weight: 1, fillColor: "#0b7285", fillOpacity: 0.75 };
const WITHIN = { color: "#c2660a", weight: 2, dashArray: "4 3", fillColor: "#c2660a", fillOpacity: 0.08 };

const byId = (id) => document.getElementById(id);
const { documents, unplaced, spots } = JSON.parse(byId("data").textContent);
const total = (spot) => spot.exact + spot.within;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// Strings become text nodes, so nothing in a document is ever read as HTML.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function popup(spot) {
  const facts = [spot.type, `${spot.lat.toFixed(2)}, ${spot.lon.toFixed(2)}`];
  if (spot.exact) facts.push(counted(spot.exact, "mention"));
  if (spot.within) facts.push(`${counted(spot.within, "mention")} of something within it`);
  const quotes = spot.quotes.map((quote) => {
    const name = element("mark", quote.within ? "within" : "", quote.text);
    const note = element("small", "", `${quote.title} · ${Math.round(100 * quote.confidence)}%`);
    return element("blockquote", "", quote.before, name, quote.after, note);
  });
  return element("div", "", element("h2", "", spot.label), element("small", "", facts.join(" · ")), ...quotes);
}

function listPlaces() {
  const wanted = byId("filter").value.toLowerCase();
  const found = spots.filter((spot) => spot.label.toLowerCase().includes(wanted));
  const items = found.slice(0, LISTED_PLACES).map((spot) => {
    const dot = element("i", spot.exact ? "dot" : "dot within");
    const button = element("button", "", dot, spot.label, element("span", "count", total(spot)));
    button.onclick = () => {
      map.setView([spot.lat, spot.lon], Math.max(map.getZoom(), 5), { animate: false });
      spot.marker.openPopup();
    };
    return element("li", "", button);
  });
  if (found.length > LISTED_PLACES) {
    const more = element("button", "count", `and ${counted(found.length - LISTED_PLACES, "more place")}`);
    more.onclick = () => byId("filter").focus();
    items.push(element("li", "", more));
  }
  byId("places").replaceChildren(...items);
}

const map = L.map("map", { preferCanvas: true, minZoom: 1, maxZoom: 10, zoomSnap: 0.25 });
map.attributionControl.setPrefix("Leaflet · Natural Earth · GeoNames (CC BY 4.0)");
const extent = spots.length ? spots.map((spot) => [spot.lat, spot.lon]) : [[-55, -170], [75, 180]];
map.fitBounds(extent, { padding: [50, 50], maxZoom: 6 });
L.geoJSON(JSON.parse(byId("world").textContent), {
  style: (feature) => OUTLINE[feature.properties.kind],
  interactive: false,
}).addTo(map);

// The most mentioned come first, so that small markers lie on top of large ones.
const most = Math.max(spots.length ? total(spots[0]) : 0, 10);
const radius = (count) => 3 + 15 * Math.sqrt(count / most);
for (const spot of spots) {
  const ring = spot.within && { ...WITHIN, radius: radius(total(spot)) + 4 };
  const disc = spot.exact && { ...EXACT, radius: radius(spot.exact) };
  for (const style of [ring, disc].filter(Boolean)) {
    spot.marker = L.circleMarker([spot.lat, spot.lon], style)
      .bindTooltip(() => element("span", "", spot.label))
      .bindPopup(() => popup(spot), { maxWidth: 360, maxHeight: 360 })
      .addTo(map);
  }
}

const mentions = spots.reduce((sum, spot) => sum + total(spot), 0);
byId("summary").textContent =
  `${counted(mentions, "mention")} of ${counted(spots.length, "place")} in ${counted(documents, "document")}.` +
  (unplaced ? ` ${counted(unplaced, "more mention")} could not be placed.` : "");
byId("filter").oninput = listPlaces;
listPlaces();
