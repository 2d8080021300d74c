// Joins the parts: the records, and the view in the address, drawn again whenever either changes.

const state = { page: null, stored: [], sessions: [], actions: new Map(), shown: [], tour: null, forged: false, checks: 0 };

function draw() {
  const view = readView(), all = [...state.actions.values()];
  const picked = all.some(action => action.sessionKey === view.session) ? view.session : "";
  const actions = picked ? all.filter(action => action.sessionKey === picked) : all;
  const summed = state.sessions.filter(session => session.screen?.session);
  const session = picked
    ? summed.find(({ host, screen }) => sessionKey(host, screen.session) === picked)
    : summed.toSorted((a, b) => Date.parse(a.screen.ended) - Date.parse(b.screen.ended)).at(-1);
  if (state.forged) showHeadline("GAP", "Do not believe this page: its records fail verification.");
  else showAnswer(picked && session ? session.screen.answer : state.page.answer, actions);
  showPicker(all, picked);
  showSummary(session);
  $("#search").value = view.search;
  state.shown = showList(actions, view);
  showTimeline();
  const row = $(`#list .action[data-key="${CSS.escape(view.action)}"]`);
  if (row) row.open = true;
  return row;
}

// go draws what the address says, and moves to the action that it names.
function go() {
  const row = draw();
  row?.firstChild.focus({ preventScroll: true });
  row?.scrollIntoView({ block: "start" });
}

function change(fields) {
  remember({ ...fields, action: "" });
  draw();
}

function showTimeline() {
  const first = state.shown[0]?.from, last = state.shown.at(-1)?.from;
  const blind = (state.page.answer.unchecked ?? []).filter(stretch => stretch.from && stretch.to);
  const near = blind.filter(stretch => Date.parse(stretch.to) >= first && Date.parse(stretch.from) <= last);
  const each = near.slice(0, 3).map(stretch => `${clock(stretch.from)} to ${clock(stretch.to)} (${stretch.what})`);
  if (near.length > 3) each.push(`and ${near.length - 3} more`);
  fill($("#blind"), near.length > 0 && `Hatched: no coverage from ${each.join(", ")}.`);
  drawTimeline($("canvas"), state.shown, blind, key => location.hash = addressOf({ action: key }));
}

function reach(stage) {
  document.body.dataset.state = stage;
  performance.mark(stage);
}

async function verify() {
  reach("shown");
  const check = ++state.checks, proof = await checkProof(state.sessions, $("#key").value.trim());
  if (check !== state.checks) return;
  showProof(proof);
  const forged = proof.label === "GAP";
  if (forged !== state.forged) {
    state.forged = forged;
    draw();
  }
  reach("verified");
}

function load() {
  state.sessions = state.tour?.tamper(state.stored) ?? state.stored;
  state.actions = readActions(state.sessions);
  state.tour?.show(state.actions);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { j: 1, k: -1 }[event.key], rows = [...document.querySelectorAll("#list .action > summary")];
  const leavesSearch = event.target === $("#search") && (event.key === "Enter" || event.key === "Escape");
  if (leavesSearch) ($("#list summary, #list a") ?? $("#list")).focus();
  else if (event.target.matches("input, select")) return;
  else if (event.key === "/") $("#search").focus();
  else if (step) rows[rows.indexOf(event.target.closest(".action")?.firstChild) + step]?.focus();
  else return;
  event.preventDefault();
}

function wire() {
  fill($("#views"), Object.entries(LISTS).map(([list, { name }]) => button(() => change({ list }), name)));
  fill($("#labels"), LABELS.map(label => {
    const chip = button(() => change({ label: readView().label === label ? "" : label }));
    return Object.assign(chip, { className: label });
  }));
  $("#tools").onsubmit = event => event.preventDefault();
  $("#search").oninput = event => change({ search: event.target.value });
  $("#session").onchange = event => change({ session: event.target.value });
  $("#key").oninput = verify;
  document.onkeydown = onKey;
  onhashchange = go;
  onresize = matchMedia("(prefers-color-scheme: dark)").onchange = showTimeline;
}

async function start() {
  state.page = parse($("#data")?.textContent);
  if (!state.page.answer) throw new Error("the file is cut short");
  state.stored = await Promise.all((state.page.sessions ?? []).map(unpack));
  wire();
  if (state.page.scenes) {
    state.tour = new Tour(state.page.scenes, readActions(state.stored), () => {
      load();
      draw();
      return verify();
    });
  }
  load();
  go();
  await verify();
}

// The records follow this script, so that it runs even if the file is cut short.
showHeadline("", "Reading the records…");
addEventListener("DOMContentLoaded", () => start().catch(error => {
  showHeadline("GAP", `This page is damaged: ${error.message}.`, "Make it again with tracekit report --html.");
  reach("damaged");
}));
