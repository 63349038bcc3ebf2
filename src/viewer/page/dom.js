// Finding and making elements. Text only ever goes in as text.

/**
 * The element with an id, which must be of a type.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new TypeError(`the page has no such #${id}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Sets an element's text, and hides it if there is none. Text that is the same stays selected.
 * @param {string} id
 * @param {string} text
 */
export function show(id, text) {
  const element = byId(id);
  // A long number breaks after one of its commas.
  const parts = () => text.split(/(?<=\d,)/).flatMap((part) => [part, make("wbr", {})]);
  if (element.textContent !== text) element.replaceChildren(...parts());
  element.hidden = text === "";
}

/** @param {string} name that of a colour in the style sheet */
export const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

/**
 * A canvas's context, blank, at the screen's resolution, and measured in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @returns {CanvasRenderingContext2D}
 */
export function blankContext(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}
