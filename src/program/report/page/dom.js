// Building elements. Text only ever enters the page as text nodes and attribute values.

/**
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

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Node[]} children */
function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} kind @param {() => void} action @param {(Node | string)[]} children */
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

/** @param {Status} status @param {string} text */
function statusBadge(status, text = status) {
  return html("span", { class: `status ${status}` }, text);
}

/** @param {string} title @param {string} note @param {(Node | string)[]} parts */
function figure(title, note, ...parts) {
  const caption = html("figcaption", {}, html("h3", {}, title), html("p", { class: "muted" }, note));
  return html("figure", { class: "card" }, caption, ...parts);
}

/** @param {string[]} labels @param {string} kind */
function axis(labels, kind = "") {
  return html("div", { class: `axis ${kind}` }, ...labels.map((label) => html("span", {}, label)));
}

/** Where the browser keeps its clipboard shut, the text is shown selected. @param {string} label @param {string} text */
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

/** Where a key leads in a series. With Alt or Meta, the arrows are the browser's. @param {KeyboardEvent} event @param {number} from */
function placeAfterKey({ key, altKey, metaKey }, from) {
  return altKey || metaKey ? undefined : { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: Infinity }[key];
}
