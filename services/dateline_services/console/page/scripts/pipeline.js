// The strip of rates and lag, and the light that says whether the stream can be reached.

import { pipeline } from "./api.js";
import { byId, element } from "./dom.js";
import { count, figure } from "./format.js";
import { poll } from "./poll.js";

const PAUSE_MS = 2000;
const SPARKLINE_POINTS = 60;

const lag = (stage) => (stage.lag ? `${count(stage.lag)} behind` : "up to date");
const STAGES = {
  documents: { title: "Documents in", note: (stage) => `${count(stage.offset)} so far` },
  tagger: { title: "Tagger", note: lag },
  resolver: { title: "Resolver", note: lag },
  updater: { title: "Network updater", note: lag },
  dead_letters: { title: "Dead letters", note: (stage) => (stage.offset ? "see dateline dead-letters" : "none") },
};

export function watchPipeline() {
  show({});
  poll(async () => {
    try {
      show(await pipeline());
      setConnection("live", "Live");
    } catch (error) {
      show({});
      setConnection("lost", error.message);
    }
  }, PAUSE_MS);
}

function setConnection(state, message) {
  const light = byId("connection");
  light.className = `connection ${state}`;
  // A screen reader announces every change of this text.
  if (light.textContent !== message) light.textContent = message;
}

function show(stages) {
  byId("pipeline").replaceChildren(...Object.keys(STAGES).map((name) => card(name, stages[name])));
}

function card(name, stage) {
  const { title, note } = STAGES[name];
  const troubled = name === "dead_letters" && stage?.rate > 0;
  return element(
    "div",
    { id: `stage-${name}`, className: `card stage${troubled ? " troubled" : ""}` },
    element("h2", {}, title),
    element("p", { className: "figure" }, stage ? figure(stage.rate) : "–", element("small", {}, " a second")),
    sparkline(stage?.history ?? []),
    element("p", { className: "note" }, stage ? note(stage) : "unknown"),
  );
}

function sparkline(rates) {
  const shape = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [chart, area, line] = ["svg", "polygon", "polyline"].map(shape);
  const highest = Math.max(1, ...rates);
  const first = SPARKLINE_POINTS - rates.length;
  const points = rates.map((rate, index) => `${first + index},${1 - rate / highest}`).join(" ");
  chart.setAttribute("viewBox", `0 0 ${SPARKLINE_POINTS - 1} 1`);
  chart.setAttribute("preserveAspectRatio", "none");
  chart.setAttribute("aria-hidden", "true");
  line.setAttribute("points", points);
  area.setAttribute("points", `${first},1 ${points} ${SPARKLINE_POINTS - 1},1`);
  chart.append(area, line);
  return chart;
}
