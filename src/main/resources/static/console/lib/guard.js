// @ts-check
// Keeps a click from landing on a control that the operator has not had time to see.
//
// Give a control that steers the attribute `data-guard`, with what it acts on as its value, such as a question's id. It
// then takes no click for a moment after it has appeared, has moved, or has got another subject, and after a
// dialog or a menu has closed. Whatever else was behind that takes no click at the spot of the one that closed it.

/** As long as a double click may take. */
const SETTLE_MILLIS = 500;
const SAME_SPOT_PIXELS = 16;

/** @typedef {{ subject: string | null, onScreen: string, inLayout: string }} Place */

/** @type {WeakMap<Element, Place>} */
const places = new WeakMap();
/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();

/** @type {MouseEvent | null} */
let lastClick = null;
/** @type {{ click: MouseEvent, at: number } | null} */
let closing = null;

export function guardClicks() {
  new MutationObserver(noteChanges).observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ['data-guard', 'class', 'hidden', 'open'],
  });
  addEventListener('scroll', () => review(false), true);
  addEventListener('click', refuseUnsettled, true);
}

/** @param {MutationRecord[]} changes */
function noteChanges(changes) {
  const closed = changes
    .filter(({ attributeName }) => attributeName === 'open')
    .map(({ target }) => /** @type {Element} */ (target))
    .filter(element => element.matches(':is(dialog, .open-menu):not([open])'));
  const click = lastClick;
  if (click && closed.some(element => element.contains(/** @type {Node} */ (click.target)))) {
    closing = { click, at: performance.now() };
  }
  review(closed.length > 0);
}

/** @param {boolean} isUncovered Whether a dialog or a menu has just closed. */
function review(isUncovered) {
  for (const control of document.querySelectorAll('[data-guard]')) {
    const before = places.get(control);
    const now = placeOf(control);
    places.set(control, now);
    if (isUncovered || !before || before.subject !== now.subject || hasJumped(before, now)) {
      control.ariaDisabled = 'true';
      clearTimeout(timers.get(control));
      timers.set(control, setTimeout(() => (control.ariaDisabled = null), SETTLE_MILLIS));
    }
  }
}

/**
 * The user's own scrolling moves a control on the screen, and leaves the layout alone.
 * @param {Place} before
 * @param {Place} now
 */
function hasJumped(before, now) {
  return before.onScreen !== now.onScreen && before.inLayout !== now.inLayout;
}

/**
 * The heights count as layout, because a page that shrinks while it is scrolled to its end shifts what is left.
 * @param {Element} control
 * @returns {Place}
 */
function placeOf(control) {
  const { x, y } = control.getBoundingClientRect();
  let [left, top, heights] = [x, y, 0];
  for (let around = control.parentElement; around; around = around.parentElement) {
    left += around.scrollLeft;
    top += around.scrollTop;
    heights += around.scrollHeight;
  }
  return {
    subject: control.getAttribute('data-guard'),
    onScreen: [x, y].map(Math.round).join(),
    inLayout: [left, top, heights].map(Math.round).join(),
  };
}

/** @param {MouseEvent} click */
function refuseUnsettled(click) {
  const isUnsettled = click.target instanceof Element && click.target.closest('[data-guard][aria-disabled]');
  // A click by a key or a script has no spot.
  const isPointed = click.detail > 0;
  if (isUnsettled || (isPointed && repeatsClosingClick(click))) {
    click.preventDefault();
    click.stopImmediatePropagation();
  } else if (isPointed) {
    lastClick = click;
    closing = null;
  }
}

/** @param {MouseEvent} click */
function repeatsClosingClick({ x, y }) {
  return (
    closing !== null &&
    performance.now() - closing.at < SETTLE_MILLIS &&
    Math.hypot(x - closing.click.x, y - closing.click.y) < SAME_SPOT_PIXELS
  );
}
