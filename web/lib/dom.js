// Building elements, and patching them in place so that focus, typing and a finger's tap survive a redraw.
// Text only ever goes in as text nodes, so names and notes cannot become markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Children[]} Children */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Props */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Element, Props>} */
const propsOf = new WeakMap();

/**
 * An HTML element. `onclick` and the like are handlers; `key` tells one element from another in its place.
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
 * Make the children of `parent` match these, keeping the elements that are already there.
 * @param {Element} parent
 * @param {Children[]} children
 */
export function render(parent, ...children) {
  const wanted = nodesOf(children);
  wanted.forEach((node, index) => {
    const present = parent.childNodes[index];
    if (present) patch(present, node);
    else parent.append(node);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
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
 * @param {ChildNode} present
 * @param {Node} wanted
 */
function patch(present, wanted) {
  if (present instanceof Text && wanted instanceof Text) {
    if (present.data !== wanted.data) present.data = wanted.data;
  } else if (present instanceof Element && wanted instanceof Element && areAlike(present, wanted)) {
    render(present, [...wanted.childNodes]);
    setProps(present, propsOf.get(wanted) ?? {});
  } else {
    present.replaceWith(wanted);
  }
}

/**
 * @param {Element} first
 * @param {Element} second
 */
function areAlike(first, second) {
  return first.tagName === second.tagName && propsOf.get(first)?.key === propsOf.get(second)?.key;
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
