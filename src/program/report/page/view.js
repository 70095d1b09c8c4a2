// Keeps the view in the URL, so that reloading, going back and sharing a link all work.

/** The view with no filter, no order and no open level. @type {View} */
const DEFAULT_VIEW = { q: "", show: "", game: "", file: "", author: "", sort: "", level: "", step: "" };
/** The least time between two changes of the step in the URL, since browsers refuse too many. */
const STEP_SAVING_MILLISECONDS = 400;

/** Reads and changes the view in the URL's fragment, and tells listeners when it changes. */
class Address {
  constructor() {
    /** @type {((view: View) => void)[]} */
    this.listeners = [];
    /** The timer that runs after a step has been saved, and the step that waits for it. */
    this.saving = { timer: 0, step: "" };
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
    history[how]({ hasOpened: Boolean(change.level) }, "", this.fragmentWith(change));
    this.announce();
  }

  /** Returns the URL's fragment after a change to the view. @param {Partial<View>} change */
  fragmentWith(change) {
    const chosen = Object.entries({ ...this.view, ...change }).filter(([, value]) => value);
    return `#${new URLSearchParams(chosen)}`;
  }

  /** Writes the open level's step into the URL, soon, and tells no listener. @param {number} step */
  saveStep(step) {
    this.saving.step = step ? String(step) : "";
    const save = () => {
      this.saving.timer = 0;
      if (!this.view.level || this.view.step === this.saving.step) return;
      history.replaceState(history.state, "", this.fragmentWith({ step: this.saving.step }));
      this.saving.timer = window.setTimeout(save, STEP_SAVING_MILLISECONDS);
    };
    if (!this.saving.timer) save();
  }

  /** Opens a level's dialog by naming the level in the URL. @param {Level} level */
  open(level) {
    this.go({ level: placeOf(level), step: "" });
  }

  /** Closes the open level. This is the same as Back, unless the page was entered with the level open. */
  closeLevel() {
    if (history.state?.hasOpened) history.back();
    else this.go({ level: "", step: "" }, "replaceState");
  }

  /** Replaces the view with these filters alone, and scrolls to the table. @param {Partial<View>} filters */
  reveal(filters) {
    this.go({ ...DEFAULT_VIEW, ...filters });
    byId("levels").scrollIntoView();
    byId("show").focus();
  }
}
