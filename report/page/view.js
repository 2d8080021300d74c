// What the reader has picked. It lives in the address, so that a reload or a shared link opens at the same place.

// session is a session's key, list is "files" or "addresses", and action is the key of the one that is open.
const VIEW_FIELDS = ["session", "list", "label", "search", "action"];

function readView() {
  const fields = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(VIEW_FIELDS.map(name => [name, fields.get(name) ?? ""]));
}

function addressOf(view) {
  return "#" + new URLSearchParams(VIEW_FIELDS.filter(name => view[name]).map(name => [name, view[name]]));
}

// remember changes the address, and neither the history nor the screen.
function remember(changes) {
  history.replaceState(null, "", addressOf({ ...readView(), ...changes }));
}

// actionLink leads to an action with no filter in its way.
function actionLink(key, ...children) {
  return Object.assign(el("a", ...children), { href: addressOf({ action: key }) });
}
