// Lists the actions that the filters let through, or the files or addresses that they touched.

const LISTS = {
  "": { name: "Actions", hint: "Search commands, files and addresses   /" },
  files: { name: "Files", hint: "Part of a path, or all of it   /", namesOf: filesOf },
  addresses: { name: "Addresses", hint: "An address or a port   /", namesOf: addressesOf },
};

// showList returns the actions that the list is about.
function showList(actions, view) {
  const list = Object.hasOwn(LISTS, view.list) ? LISTS[view.list] : LISTS[""], matches = matcher(view.search);
  const touches = action => effectsOf(action).some(effect => list.namesOf(effect).some(matches));
  const searching = Boolean(list.namesOf || view.search.trim());
  const found = searching ? actions.filter(list.namesOf ? touches : action => mentions(action, matches)) : actions;
  // Honest noise is left out, unless it is asked for or has a finding.
  const isNoise = action => action.label === "NONE" && !searching && !action.findings.length && action.key !== view.action;
  const shown = found.filter(action => view.label ? action.label === view.label : !isNoise(action));

  $("#search").placeholder = list.hint;
  Object.values(LISTS).forEach((each, i) => $("#views").children[i].ariaPressed = String(each === list));
  LABELS.forEach((label, i) => {
    const chip = fill($("#labels").children[i], `${label} ${countLabel(found, label)}`);
    chip.ariaPressed = String(view.label === label);
  });
  if (!shown.length) fill($("#list"), el("p.muted", "Nothing matches."));
  else if (list.namesOf) fill($("#list"), nameList(shown, effect => list.namesOf(effect).filter(matches)));
  else fill($("#list"), actionGroups(shown, view.action));
  return shown;
}

function actionGroups(actions, open) {
  const urgent = actions.filter(needsAttention).sort((a, b) => urgency(a) - urgency(b));
  const rest = actions.filter(action => !needsAttention(action));
  const group = (title, members) => members.length === 0 ? [] : [
    el("h2", title), el("div.columns.muted", ["verdict", "time", "said", "did"].map(name => el("span", name))),
    paged(el("div"), members, Math.max(200, members.findIndex(action => action.key === open) + 1), listedAction)];
  return [...group("Needs attention", urgent), ...group(urgent.length ? "The rest" : "Actions", rest)];
}

const urgency = action => action.reason === "false-claim" ? -1 : LABELS.indexOf(action.label);

// listedAction keeps the address on the action that was opened last.
function listedAction(action) {
  const row = actionRow(action);
  row.firstChild.onclick = () => remember({ action: row.open ? "" : action.key });
  return row;
}

// nameList has a line for each file or address, with links to the actions that touched it.
function nameList(actions, namesOf) {
  const names = new Map();
  for (const action of actions) {
    for (const [name, kinds] of operands(effectsOf(action), namesOf)) {
      if (!names.has(name)) names.set(name, []);
      names.get(name).push({ action, kinds });
    }
  }
  const use = ({ action, kinds }) => el(`li.${action.label}`,
    actionLink(action.key, el("span.tone", action.label), ` ${[...kinds].join(", ")} by `, el("code", action.summary)));
  const sorted = [...names].sort(([a], [b]) => a < b ? -1 : 1);
  return paged(el("div"), sorted, 200, ([name, uses]) => el("div.name", el("div.mono", name), paged(el("ul"), uses, 3, use)));
}
