// Builds elements. Strings become text nodes, never markup, so users' text stays text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

/** A row of a ranked list: a label, a bar filled to `share` (0 to 1), and a figure. */
export function barRow(label, share, figure) {
  const fill = element("span");
  fill.style.width = `${100 * share}%`;
  const bar = element("span", { className: "bar" }, fill);
  return element("li", {}, label, bar, element("span", { className: "value" }, figure));
}
