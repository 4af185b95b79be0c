export const $ = selector => document.querySelector(selector);

/** Strings among the children become text, never markup. */
export function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), {className});
  node.append(...children);
  return node;
}

export const seconds = millis => `${(millis / 1000).toFixed(1)} s`;
