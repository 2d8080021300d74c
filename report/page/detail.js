// Shows one action: its row, and on opening, why it has its label and what it did.

function actionRow(action) {
  const text = (value, otherwise) => value && value !== "nothing" ? el("span.mono.clip", value) : el("span.empty", otherwise);
  const row = el(`details.action.${action.label}`, el("summary",
    el("span.verdict", el("span.tone", action.label), el("span.muted", action.reason)),
    el("span.muted", clock(action.from)),
    text(action.said, action.label === "GAP" ? "not in the transcript" : "—"),
    action.label === "CONFIRMED" && action.reason === "command" ? el("span.muted", sameCommand(action.counts)) : text(action.did, "—"),
    action.findings.map(finding => el("span.risk", `Risk (${finding.severity}): ${finding.message}`))));
  row.dataset.id = action.id;
  row.ontoggle = () => row.open && !row.querySelector(".detail") && row.append(actionDetail(action));
  return row;
}

function sameCommand(counts = {}) {
  const sum = (...kinds) => kinds.reduce((n, kind) => n + (counts[kind] ?? 0), 0);
  const parts = [[sum("exec"), "program"], [sum("write", "rename", "unlink", "mkdir", "link", "chmod"), "file change"], [sum("connect"), "connection"]];
  return `just that: ${parts.filter(([n]) => n > 0).map(([n, noun]) => plural(n, noun)).join(", ")}`;
}

function actionDetail(action) {
  const effects = effectsOf(action), section = (title, body) => body && el("div", el("h3", title), body);
  return el("div.detail",
    el("p", el("strong", "Why: "), action.rule),
    (action.notes ?? []).map(note => el("p.muted", note)),
    el("p.muted", [action.host, action.agent, action.tool, action.call && `call ${action.call}`, `action ${action.id}`].filter(Boolean).join(" · ")),
    action.findings.map(finding => section(`Finding: ${finding.rule}`,
      el("div", el("p", finding.message), (finding.clauses ?? []).map(clause => el("pre", clause))))),
    section("Processes", effects.length > 0 && processList(processTree(effects))),
    el("div.pair", section("Files", operands(effects, e => e.kind !== "exec" && e.kind !== "running" && (e.to ?? e.path))),
      section("Hosts", operands(effects, e => e.addr))),
    section("If you have read this file and trust it", action.tainted && el("pre", `sudo tracekit accept '${action.tainted.replaceAll("'", "'\\''")}'`)),
    section("If this is the agent's own housekeeping, add this to a profile", action.suggest && el("pre", action.suggest)));
}

// processTree returns the processes whose parents are not among the effects.
function processTree(effects) {
  const nodes = new Map(), top = [];
  for (const effect of effects) {
    if (!nodes.has(effect.process)) {
      const node = { pid: effect.pid, programs: [], children: [] };
      (nodes.get(effect.parent)?.children ?? top).push(node);
      nodes.set(effect.process, node);
    }
    const node = nodes.get(effect.process);
    if (effect.argv) node.programs.push(effect.argv.join(" "));
    if (effect.kind === "exit") node.status = effect.status;
  }
  return top;
}

function processList(nodes, depth = 0) {
  return paged(el("ul"), nodes, depth ? 12 : 50, node => {
    const programs = node.programs.length ? node.programs.slice(0, 20) : ["(no new program)"];
    const children = () => processList(node.children, depth + 1);
    const deeper = button(() => deeper.replaceWith(children()), `Show what it started (${node.children.length})`);
    return el("li", programs.map((program, i) => deed(i ? "then" : node.pid, program)),
      node.status > 0 && deed("", `exit status ${node.status}`),
      node.children.length > 0 && (depth % 4 < 3 ? children() : deeper));
  });
}

// operands lists each file or address once, with what was done to it.
function operands(effects, operand) {
  const kinds = new Map();
  for (const effect of effects) {
    const name = operand(effect);
    if (name) kinds.set(name, (kinds.get(name) ?? new Set()).add(effect.kind));
  }
  return kinds.size > 0 && paged(el("ul"), [...kinds], 30, ([name, set]) => el("li", deed([...set].join(","), name)));
}

// A deed takes one line, and shows in full when it is clicked or focused.
function deed(kind, text) {
  return Object.assign(el("div.mono.deed", el("span.kind", kind), " ", text), { tabIndex: text.length > 100 ? 0 : -1 });
}
