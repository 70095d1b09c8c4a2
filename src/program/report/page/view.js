// The view lives in the address, so that reloading, going back and passing it on all work.

/** @type {View} */
const PLAIN_VIEW = { q: "", show: "", game: "", file: "", sort: "", level: "" };

class Address {
  constructor() {
    /** @type {((view: View) => void)[]} */
    this.listeners = [];
    window.addEventListener("popstate", () => this.announce());
  }

  /** @returns {View} */
  get view() {
    return { ...PLAIN_VIEW, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
  }

  /** Calls the listener now, and at every change. @param {(view: View) => void} listener */
  follow(listener) {
    this.listeners.push(listener);
    listener(this.view);
  }

  announce() {
    this.listeners.forEach((listener) => listener(this.view));
  }

  /** @param {Partial<View>} change @param {"pushState" | "replaceState"} how */
  go(change, how = "pushState") {
    const chosen = Object.entries({ ...this.view, ...change }).filter(([, value]) => value);
    history[how]({ hasOpened: Boolean(change.level) }, "", `#${new URLSearchParams(chosen)}`);
    this.announce();
  }

  /** @param {Level} level */
  open(level) {
    this.go({ level: placeOf(level) });
  }

  /** The same as Back, unless the page was entered with the level open. */
  closeLevel() {
    if (history.state?.hasOpened) history.back();
    else this.go({ level: "" }, "replaceState");
  }

  /** Shows only such levels, and takes the reader there. @param {Partial<View>} filters */
  reveal(filters) {
    this.go({ ...PLAIN_VIEW, ...filters });
    byId("levels").scrollIntoView();
    byId("show").focus();
  }
}
