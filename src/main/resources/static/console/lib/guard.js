// @ts-check
// Keeps a click from landing on a control that the operator has not had time to see.
//
// Give a control that steers the attribute `data-guard`, with what it acts on as its value, such as a question's id. It
// then takes no click for a moment after it has appeared, has moved, or has got another subject.

/** As long as a double click may take. */
const SETTLE_MILLIS = 500;

/** @typedef {{ subject: string | null, onScreen: string, inLayout: string }} Place */

/** @type {WeakMap<Element, Place>} */
const places = new WeakMap();
/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();

export function guardClicks() {
  new MutationObserver(review).observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ['data-guard', 'class', 'hidden', 'open'],
  });
  addEventListener('scroll', review, true);
  addEventListener('click', refuseUnsettled, true);
}

function review() {
  for (const control of document.querySelectorAll('[data-guard]')) {
    const before = places.get(control);
    const now = placeOf(control);
    places.set(control, now);
    if (!before || before.subject !== now.subject || hasJumped(before, now)) {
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

/** @param {Event} click */
function refuseUnsettled(click) {
  if (click.target instanceof Element && click.target.closest('[data-guard][aria-disabled]')) {
    click.preventDefault();
    click.stopImmediatePropagation();
  }
}
