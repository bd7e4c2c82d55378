// The page asks and the console answers, so a slow or hidden tab makes nothing pile up at either end.

/** Calls `step` for ever, one call at a time, `pauseMs` apart, while the tab is in view. */
export async function poll(step, pauseMs) {
  try {
    if (!document.hidden) await step();
  } finally {
    setTimeout(poll, pauseMs, step, pauseMs);
  }
}
