// Building elements, and patching them in place so that focus, typing and a finger's tap survive a redraw.
// Text only ever goes in as text nodes, so names and notes cannot become markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Children[]} Children */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Props */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Element, Props>} */
const propsOf = new WeakMap();

/**
 * An HTML element. `onclick` and the like are handlers; `key` tells an element from its siblings.
 * @param {string} tag
 * @param {Props} [props]
 * @param {Children[]} children
 */
export function h(tag, props = {}, ...children) {
  return build(document.createElement(tag), props, children);
}

/**
 * An SVG element.
 * @param {string} tag
 * @param {Props} [props]
 * @param {Children[]} children
 */
export function svg(tag, props = {}, ...children) {
  return build(document.createElementNS(SVG, tag), props, children);
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/**
 * Make the children of `parent` match these, keeping the elements that are already there. One with a `key`
 * is found wherever it now stands; the others are paired off in order.
 * @param {Element} parent
 * @param {Children[]} children
 */
export function render(parent, ...children) {
  const present = [...parent.childNodes];
  const byKey = new Map(present.map((node) => [keyOf(node), node]));
  const unkeyed = present.filter((node) => keyOf(node) === undefined).values();
  const nodes = nodesOf(children).map((wanted) => {
    const key = keyOf(wanted);
    const match = key === undefined ? unkeyed.next().value : byKey.get(key);
    byKey.delete(key);
    return match && patch(match, wanted) ? match : wanted;
  });
  const kept = new Set(nodes);
  for (const node of present) if (!kept.has(node)) node.remove();
  arrange(parent, nodes);
}

/**
 * Moving an element would take its focus away, so the one that has it stays and the others go round it.
 * @param {Element} parent
 * @param {Node[]} nodes
 */
function arrange(parent, nodes) {
  /** @type {Node | null} */
  let next = parent.firstChild;
  for (const node of nodes) {
    const staysPut = node === next || (node.parentNode === parent && node.contains(document.activeElement));
    if (staysPut) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Node} node */
function keyOf(node) {
  return node instanceof Element ? propsOf.get(node)?.key : undefined;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Props} props
 * @param {Children[]} children
 */
function build(element, props, children) {
  element.append(...nodesOf(children));
  setProps(element, props);
  return element;
}

/**
 * An absent child leaves an empty text node, so that its siblings keep their places.
 * @param {Children[]} children
 * @returns {Node[]}
 */
function nodesOf(children) {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return nodesOf(child);
    return child instanceof Node
      ? child
      : document.createTextNode(child === false ? "" : String(child ?? ""));
  });
}

/**
 * @param {Node} present
 * @param {Node} wanted
 * @returns {boolean} Whether `present` could be made like `wanted`.
 */
function patch(present, wanted) {
  if (present instanceof Text && wanted instanceof Text) {
    if (present.data !== wanted.data) present.data = wanted.data;
    return true;
  }
  if (!(present instanceof Element && wanted instanceof Element && present.tagName === wanted.tagName))
    return false;
  render(present, [...wanted.childNodes]);
  setProps(present, propsOf.get(wanted) ?? {});
  return true;
}

/**
 * @param {Element} element
 * @param {Props} props
 */
function setProps(element, props) {
  const earlier = propsOf.get(element) ?? {};
  propsOf.set(element, props);
  for (const name of Object.keys({ ...earlier, ...props })) {
    const value = props[name];
    if (name.startsWith("on")) {
      // A handler's result is dropped, as `false` would cancel the event.
      Reflect.set(
        element,
        name,
        typeof value === "function" ? (/** @type {Event} */ event) => void value(event) : null,
      );
    } else if (name === "style") {
      // The page's content policy forbids the attribute, but not this.
      if (value !== earlier.style) Reflect.set(element, "style", value || "");
    } else if (name === "checked") {
      Reflect.set(element, name, value);
    } else if (name === "value" && element.tagName !== "OPTION") {
      const isBeingTyped = element === document.activeElement && element.tagName !== "SELECT";
      if (!isBeingTyped) Reflect.set(element, name, value ?? "");
    } else if (name !== "key" && value !== earlier[name]) {
      const isAbsent =
        value === null || value === undefined || (value === false && !name.startsWith("aria-"));
      if (isAbsent) element.removeAttribute(name);
      else element.setAttribute(name, String(value));
    }
  }
}
