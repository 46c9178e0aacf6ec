// The only way in which the console makes elements. Text is always added as text, never parsed as markup.

const SVG = 'http://www.w3.org/2000/svg';
const HANDLERS = ['onclick', 'onchange', 'oninput', 'onsubmit', 'onkeydown'];

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} attributes
 * @param {...unknown} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS(SVG, tag), attributes, children);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element[name] = value;
    } else if (name === 'style') {
      // The content security policy refuses the attribute, but not the properties.
      Object.assign(element.style, value);
    } else if (isShown(value)) {
      element.setAttribute(name, value === true ? '' : value);
    }
  }
  for (const child of children.flat(Infinity).filter(isShown)) {
    element.append(child);
  }
  return element;
}

function isShown(value) {
  return value !== null && value !== undefined && value !== false;
}

/**
 * Gives an element new content, and keeps those of its elements that are still there, so that focus, selection and
 * typed text survive. Siblings that come and go need a `data-key`.
 */
export function patch(element, ...children) {
  patchChildren(element, fill(document.createDocumentFragment(), {}, children));
}

function patchChildren(element, model) {
  const wanted = identified(model);
  const present = identified(element);
  present.forEach((node, identity) => wanted.has(identity) || node.remove());
  let place = element.firstChild;
  for (const [identity, next] of wanted) {
    const node = present.get(identity) ?? next;
    if (node !== next) {
      patchNode(node, next);
    }
    if (node === place) {
      place = place.nextSibling;
    } else {
      element.insertBefore(node, place);
    }
  }
}

function identified(parent) {
  const counts = new Map();
  return new Map(
    [...parent.childNodes].map(node => {
      const kind = `${node.nodeName} ${node.dataset?.key ?? ''}`;
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      return [`${counts.get(kind)} ${kind}`, node];
    }),
  );
}

function patchNode(node, next) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== next.data) {
      node.data = next.data;
    }
    return;
  }
  // The guard against stray clicks sets and removes aria-disabled by itself.
  node
    .getAttributeNames()
    .forEach(name => name === 'aria-disabled' || next.hasAttribute(name) || node.removeAttribute(name));
  for (const { name, value } of next.attributes) {
    if (name === 'style') {
      node.style.cssText = next.style.cssText;
    } else if (node.getAttribute(name) !== value) {
      node.setAttribute(name, value);
    }
  }
  HANDLERS.forEach(name => {
    node[name] = next[name];
  });
  patchChildren(node, next);
}
