/**
 * DOM construction. Strings only become text nodes, so a team name or log cannot inject markup.
 * @typedef {Node | string | number | false | null | undefined} Child
 */

const SVG_TAGS = new Set(["svg", "path"]);

/** @param {string} id */
export function getElement(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} selector A tag and its classes, such as "span.team-0".
 * @param {Record<string, string | number | boolean | undefined>} attributes
 * @param {Child[]} children
 */
export function createElement(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  element.append(...convertToNodes(children));
  return element;
}

/**
 * Updates the existing children in place, so that they keep focus and stay clickable in playback.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function updateChildren(parent, ...children) {
  reconcileNodes(parent, convertToNodes(children));
}

/**
 * @param {Element} parent
 * @param {Node[]} nodes
 */
function reconcileNodes(parent, nodes) {
  while (parent.childNodes.length > nodes.length) parent.lastChild?.remove();
  nodes.forEach((node, index) => {
    const oldNode = parent.childNodes[index];
    if (!oldNode) parent.append(node);
    else if (oldNode.nodeName !== node.nodeName) oldNode.replaceWith(node);
    else if (oldNode instanceof Element && node instanceof Element) {
      reconcileAttributes(oldNode, node);
      reconcileNodes(oldNode, [...node.childNodes]);
    } else if (oldNode.nodeValue !== node.nodeValue) oldNode.nodeValue = node.nodeValue;
  });
}

/**
 * Keeps `open`, which the user toggles on a `details` element.
 * @param {Element} element
 * @param {Element} source
 */
function reconcileAttributes(element, source) {
  for (const name of element.getAttributeNames()) {
    if (name !== "open" && !source.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const { name, value } of source.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
}

/** @param {Child[]} children */
function convertToNodes(children) {
  return children
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : new Text(String(child))));
}

/**
 * Creates a definition list, omitting the properties that have no value.
 * @param {Record<string, Child>} properties
 */
export function createPropertyList(properties) {
  const rows = Object.entries(properties).filter(([, value]) => value || value === 0);
  return createElement(
    "dl.properties",
    {},
    ...rows.flatMap(([name, value]) => [
      createElement("dt", {}, name),
      createElement("dd", { "data-property": name }, value),
    ]),
  );
}
