const title = { view: '', tally: '' };

/** An address looks like `#/missions/ID?node=7`. */
export function currentRoute() {
  const url = new URL(`route:${location.hash.slice(1) || '/'}`);
  return { path: url.pathname, query: url.searchParams };
}

export function queryString(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return given.length ? `?${new URLSearchParams(given)}` : '';
}

/** Notes a view's state in the address, without showing the view anew. */
export function remember(parameters) {
  const { path, query } = currentRoute();
  history.replaceState(history.state, '', `#${path}${queryString({ ...Object.fromEntries(query), ...parameters })}`);
}

export function setTitle(view) {
  title.view = view;
  showTitle();
}

/** How many things need an operator, or an empty text. */
export function setTally(tally) {
  title.tally = tally;
  showTitle();
}

function showTitle() {
  document.title = `${title.tally && `(${title.tally}) `}${title.view && `${title.view} · `}Sortie`;
}
