// Keeps the view in the URL, so that reloading, going back and sharing a link all work.

/** The view with no filter, no order and no open level. @type {View} */
const DEFAULT_VIEW = { q: "", show: "", game: "", file: "", sort: "", level: "" };

/** Reads and changes the view in the URL's fragment, and tells listeners when it changes. */
class Address {
  constructor() {
    /** @type {((view: View) => void)[]} */
    this.listeners = [];
    window.addEventListener("popstate", () => this.announce());
  }

  /** @returns {View} */
  get view() {
    return { ...DEFAULT_VIEW, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
  }

  /** Calls the listener now, and at every change. @param {(view: View) => void} listener */
  follow(listener) {
    this.listeners.push(listener);
    listener(this.view);
  }

  /** Calls every listener with the current view. */
  announce() {
    this.listeners.forEach((listener) => listener(this.view));
  }

  /**
   * Applies a change to the view, in a new history entry unless `how` is "replaceState".
   * @param {Partial<View>} change @param {"pushState" | "replaceState"} how
   */
  go(change, how = "pushState") {
    const chosen = Object.entries({ ...this.view, ...change }).filter(([, value]) => value);
    history[how]({ hasOpened: Boolean(change.level) }, "", `#${new URLSearchParams(chosen)}`);
    this.announce();
  }

  /** Opens a level's dialog by naming the level in the URL. @param {Level} level */
  open(level) {
    this.go({ level: placeOf(level) });
  }

  /** Closes the open level. This is the same as Back, unless the page was entered with the level open. */
  closeLevel() {
    if (history.state?.hasOpened) history.back();
    else this.go({ level: "" }, "replaceState");
  }

  /** Replaces the view with these filters alone, and scrolls to the table. @param {Partial<View>} filters */
  reveal(filters) {
    this.go({ ...DEFAULT_VIEW, ...filters });
    byId("levels").scrollIntoView();
    byId("show").focus();
  }
}
