// A text with its toponyms as buttons. They share one tab stop, and the arrow keys move between them.

import { element } from "./dom.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** Fills `container`, and returns a function that marks one toponym, by index, as the chosen one. */
export function highlight(container, text, toponyms, choose) {
  // Offsets count code points, whereas a JavaScript string is indexed by UTF-16 units.
  const characters = Array.from(text);
  const between = (start, end) => characters.slice(start, end).join("");
  const buttons = [];
  let position = 0;
  let chosen = null;

  container.replaceChildren();
  for (const [index, { start, end, match }] of toponyms.entries()) {
    const button = element(
      "button",
      { className: `mention ${match ?? "unknown"}`, tabIndex: -1, ariaPressed: "false", onclick: () => choose(index) },
      between(Math.max(start, position), end),
    );
    button.onkeydown = (event) => {
      const next = index + STEPS[event.key];
      if (!buttons[next]) return;
      event.preventDefault();
      choose(next);
      buttons[next].focus();
    };
    container.append(between(position, start), button);
    buttons.push(button);
    position = Math.max(position, end);
  }
  container.append(between(position));

  return (index) => {
    if (chosen) Object.assign(chosen, { tabIndex: -1, ariaPressed: "false" });
    chosen = Object.assign(buttons[index], { tabIndex: 0, ariaPressed: "true" });
  };
}
