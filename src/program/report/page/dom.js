// Helpers that build elements. Text only ever enters the page as text nodes and attribute values.

/**
 * Sets an element's attributes, appends its children, and returns it.
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Returns a new HTML element.
 * @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children
 */
function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * Returns a new SVG element.
 * @param {string} tag @param {Record<string, string | number>} attributes @param {Node[]} children
 */
function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Returns a button with the CSS class `kind` that calls `action` when it is clicked.
 * @param {string} kind @param {() => void} action @param {(Node | string)[]} children
 */
function button(kind, action, ...children) {
  const element = html("button", { type: "button", class: kind }, ...children);
  element.addEventListener("click", action);
  return element;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** Returns the nodes of a text in which no line breaks within a level's number or before it. @param {string} text */
function withWholeNumbers(text) {
  const parts = text.split(/((?:No\. |level |line |:)\d{1,9})/);
  return parts.map((part, index) => (index % 2 ? html("span", { class: "whole" }, part) : part));
}

/** Returns a label in the colour of a status. @param {Status} status @param {string} text */
function statusBadge(status, text = status) {
  return html("span", { class: `status ${status}` }, text);
}

/**
 * Returns a card with a title and a note above its parts.
 * @param {string} title @param {string} note @param {(Node | string)[]} parts
 */
function figure(title, note, ...parts) {
  const caption = html("figcaption", {}, html("h3", {}, title), html("p", { class: "muted" }, note));
  return html("figure", { class: "card" }, caption, ...parts);
}

/** Returns the labels under a chart, with the extra CSS class `kind`. @param {string[]} labels @param {string} kind */
function axis(labels, kind = "") {
  return html("div", { class: `axis ${kind}` }, ...labels.map((label) => html("span", {}, label)));
}

/**
 * Returns a button that copies `text`. If the browser denies the clipboard, the text is shown selected instead.
 * @param {string} label @param {string} text
 */
function copyButton(label, text) {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      element.textContent = "Copied";
      window.setTimeout(() => (element.textContent = label), 1500);
    } catch {
      const area = filled(document.createElement("textarea"), { readonly: "", "aria-label": label }, [text]);
      element.replaceWith(area);
      area.select();
    }
  };
  const element = button("", copy, label);
  return element;
}

/**
 * Returns the index that an arrow key, Home or End leads to, which may be out of range. Returns undefined for other
 * keys, and with Alt or Meta, which are the browser's shortcuts.
 * @param {KeyboardEvent} event @param {number} from
 */
function placeAfterKey({ key, altKey, metaKey }, from) {
  return altKey || metaKey ? undefined : { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: Infinity }[key];
}
