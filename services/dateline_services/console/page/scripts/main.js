// Joins the panels to each other and to the map.

import { watchArrivals } from "./arrivals.js";
import { WorldMap } from "./map.js";
import { neighboursPanel } from "./neighbours.js";
import { watchPipeline } from "./pipeline.js";
import { reader } from "./reader.js";

// First, since the map fits the world into the room that the pipeline's cards leave it.
watchPipeline();
const map = new WorldMap((place) => showNeighbours(place, { move: false }));
const showNeighbours = neighboursPanel(map);

watchArrivals(map, showNeighbours);
reader(map, showNeighbours);
