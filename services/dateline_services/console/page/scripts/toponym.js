// One toponym in full: its place, the alternatives and the evidence.

import { barRow, element } from "./dom.js";
import { containers, count, figure, fullName, percent } from "./format.js";

export function describeToponym(toponym, choosePlace) {
  const alternatives = toponym.alternatives.map(({ place, confidence }) => {
    const name = element("button", { className: "name", onclick: () => choosePlace(place) }, fullName(place));
    // A city and its county often share a name.
    const label = element("span", {}, name, place.type !== "city" && element("span", { className: "quiet" }, ` ${place.type}`));
    return barRow(label, confidence, confidence < 0.005 ? "<1%" : percent(confidence));
  });
  const signs = Object.entries(toponym.evidence ?? {}).filter(([, value]) => value !== 0);
  const evidence = signs.map(([name, value]) =>
    element("li", {}, element("span", { title: name }, name), element("span", { className: "value" }, figure(value))),
  );
  return [
    ...(toponym.place ? answer(toponym) : noAnswer(toponym)),
    ...section("Alternatives", "alternatives", alternatives),
    ...section("Evidence", "evidence", evidence),
  ];
}

function answer({ text, match, confidence, method, place }) {
  const title = element("h3", {}, match === "within" ? `Within ${place.name}` : place.name);
  const sure = element("span", { className: "confidence" }, `${percent(confidence)} sure`);
  const facts = [place.type, place.population && `population ${count(place.population)}`, `method: ${method}`];
  return [
    element("div", { className: "heading" }, title, sure),
    element("p", {}, containers(place).join(", ")),
    element("p", { className: "quiet" }, facts.filter(Boolean).join(" · ")),
    element(
      "p",
      { className: "quiet" },
      match === "within"
        ? `The gazetteer lacks “${text}”. This is the smallest known place that probably holds it.`
        : [`${place.lat.toFixed(2)}, ${place.lon.toFixed(2)}`, `GeoNames ${place.geonames_id}`, place.wikidata_id]
            .filter(Boolean)
            .join(" · "),
    ),
  ];
}

function noAnswer({ text }) {
  const why = "This reads as a place name, but Dateline does not know which place it means.";
  return [element("h3", {}, text), element("p", { className: "quiet" }, why)];
}

function section(title, id, rows) {
  return rows.length ? [element("h4", {}, title), element("ul", { id, className: "rows" }, ...rows)] : [];
}
