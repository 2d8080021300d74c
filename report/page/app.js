// Joins the parts: one state, drawn again whenever the reader changes it.

const page = JSON.parse($("#data").textContent);
const state = { sessions: [], actions: [], shown: [], labels: new Set(LABELS.slice(0, 3)), forged: false };

function picked() {
  const query = $("#search").value.trim(), session = $("#session").value;
  const inSession = state.actions.filter(action => !session || action.session === session);
  return query ? inSession.filter(searcher(query)) : inSession;
}

function showAnswer() {
  const { actions } = state, [label, text] = state.forged ? ["GAP", "Do not believe this page: its records fail verification."] : answer(actions);
  const distinct = key => [...new Set(actions.map(action => action[key]).filter(Boolean))];
  const effects = actions.reduce((n, action) => n + action.lines.length, 0), risks = actions.reduce((n, action) => n + action.findings.length, 0);
  $("#answer").className = label;
  document.title = `${text} · tracekit`;
  fill($("#answer h1"), text);
  fill($("#answer p"), [distinct("agent").join(", "), plural(actions.filter(action => action.call).length, "call"), plural(effects, "effect"),
    risks && plural(risks, "risk finding"), actions.length && `from ${moment(actions[0].from)}`].filter(Boolean).join(" · "));
  const sessions = distinct("session");
  fill($("#session"), new Option(`All ${sessions.length} sessions`, ""), sessions.map(id => new Option(visible(id), id))).hidden = sessions.length < 2;
}

function showActions() {
  const matches = picked(), searching = $("#search").value.trim() !== "";
  // A search, or a finding, brings up honest noise too.
  const shown = matches.filter(action => state.labels.has(action.label) || action.label === "NONE" && (searching || action.findings.length));
  LABELS.forEach((label, i) => {
    fill($("#labels").children[i], `${label} ${matches.filter(action => action.label === label).length}`).ariaPressed = String(state.labels.has(label));
  });
  const urgent = shown.filter(needsAttention).sort((a, b) => LABELS.indexOf(a.label) - LABELS.indexOf(b.label));
  const group = (title, actions) => actions.length > 0 && [el("h2", title),
    el("div.columns.muted", ["verdict", "time", "said", "did"].map(name => el("span", name))), paged(el("div"), actions, 200, actionRow)];
  fill($("#list"), group("Needs attention", urgent), group(urgent.length ? "The rest" : "Actions", shown.filter(action => !needsAttention(action))),
    !shown.length && el("p.muted", "No action matches."));
  state.shown = shown;
  showTimeline();
}

const unchecked = () => (page.answer.unchecked ?? []).filter(stretch => stretch.from && stretch.to);
const showTimeline = () => drawTimeline($("canvas"), state.shown, unchecked(), reveal);

// reveal opens one action, whatever hides it.
function reveal(id) {
  const find = () => $(`#list .action[data-id="${CSS.escape(id)}"]`);
  if (!find()) {
    $("#search").value = id;
    showActions();
  }
  for (const row of document.querySelectorAll("#list .action[open]")) row.open = false;
  const row = find();
  if (!row) return;
  row.open = true;
  row.firstChild.focus();
}

function showBlind() {
  const first = state.actions[0]?.from, last = state.actions.at(-1)?.from;
  const blind = unchecked().filter(stretch => Date.parse(stretch.to) >= first && Date.parse(stretch.from) <= last);
  const each = blind.slice(0, 3).map(stretch => `${clock(stretch.from)} to ${clock(stretch.to)} (${stretch.what})`).join(", ");
  fill($("#blind"), blind.length > 0 && `Hatched: no coverage from ${each}${blind.length > 3 ? `, and ${blind.length - 3} more` : ""}.`);
}

function reach(stage) {
  document.body.dataset.state = stage;
  performance.mark(stage);
}

async function verify() {
  reach("shown");
  const key = $("#key").value.trim(), sessions = state.sessions, forged = !await showProof(sessions, key);
  if (key !== $("#key").value.trim() || sessions !== state.sessions) return;
  if (forged !== state.forged) {
    state.forged = forged;
    showAnswer();
  }
  reach("verified");
}

function load(sessions) {
  Object.assign(state, { sessions, actions: readActions(sessions) });
  showAnswer();
  showBlind();
  showActions();
  return verify();
}

function onKey(event) {
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { j: 1, k: -1 }[event.key], rows = [...document.querySelectorAll(".action > summary")];
  if (event.key === "/") $("#search").focus();
  else if (step) rows[rows.indexOf(event.target.closest(".action")?.firstChild) + step]?.focus();
  else return;
  event.preventDefault();
}

async function start() {
  const sessions = await Promise.all((page.sessions ?? []).map(unpack));
  fill($("#labels"), LABELS.map(label => Object.assign(button(() => {
    state.labels.delete(label) || state.labels.add(label);
    showActions();
  }), { className: label })));
  $("#tools").onsubmit = event => event.preventDefault();
  $("#search").oninput = $("#session").onchange = showActions;
  $("#key").oninput = verify;
  $("#tamper").onchange = event => load(event.target.checked ? erase(sessions) : sessions);
  document.onkeydown = onKey;
  onresize = matchMedia("(prefers-color-scheme: dark)").onchange = showTimeline;
  if (page.scenes) showScenes(page.scenes, id => state.actions.find(action => action.id === id));
  await load(sessions);
}

start().catch(error => {
  $("#answer").className = "GAP";
  fill($("#answer h1"), `This page is damaged: ${error.message}`);
  reach("damaged");
});
