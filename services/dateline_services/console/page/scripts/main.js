// Joins the panels to each other and to the map.

import { watchArrivals } from "./arrivals.js";
import { WorldMap } from "./map.js";
import { neighboursPanel } from "./neighbours.js";
import { watchPipeline } from "./pipeline.js";
import { reader } from "./reader.js";

const map = new WorldMap((place) => showNeighbours(place, { move: false }));
const showNeighbours = neighboursPanel(map);

watchPipeline();
watchArrivals(map, showNeighbours);
reader(map, showNeighbours);
