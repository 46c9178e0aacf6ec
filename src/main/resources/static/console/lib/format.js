const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

/** The time of day, with the date unless that is today. */
export function clock(instant) {
  const date = new Date(instant);
  const today = date.toDateString() === new Date().toDateString();
  return today ? TIME.format(date) : `${DAY.format(date)}, ${TIME.format(date)}`;
}

export function duration(millis) {
  const seconds = Math.max(0, millis) / 1000;
  if (seconds < 1) {
    return `${Math.round(seconds * 1000)} ms`;
  }
  if (seconds < 60) {
    return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  }
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes} min ${Math.floor(seconds % 60)} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function count(number, noun) {
  return `${number.toLocaleString()} ${noun}${number === 1 ? '' : 's'}`;
}

/** `RUNNING` as `Running`. */
export function word(constant) {
  return constant[0].toUpperCase() + constant.slice(1).toLowerCase();
}

export function shorten(text, length) {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** A value as JSON, so that the text "1" can be told from the number. */
export function value(json) {
  return shorten(JSON.stringify(json), 300);
}

export function pairs(object) {
  return Object.entries(object ?? {})
    .map(([key, json]) => `${key}=${value(json)}`)
    .join('  ');
}

/** Orders names as people do: `sim-2` comes before `sim-10`. */
export const byName = new Intl.Collator(undefined, { numeric: true }).compare;
