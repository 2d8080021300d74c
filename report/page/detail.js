// Shows one action: its row, and on opening, why it has its label and what it did.

function actionRow(action) {
  const text = (value, otherwise) => value && value !== "nothing" ? el("span.mono.clip", value) : el("span.empty", otherwise);
  const agrees = action.label === "CONFIRMED" && action.reason === "command";
  const row = el(`details.action.${action.label}`, el("summary",
    el("span.verdict", el("span.tone", action.label), el("span.muted", action.reason)),
    el("span.muted", clock(action.from)),
    el("div.said", text(action.said, action.label === "GAP" ? "not in the transcript" : "—")),
    el("div.did", agrees ? el("span.muted", effectCounts(action.counts)) : text(action.did, "—")),
    action.findings.map(finding => el("span.risk", `Risk (${finding.severity}): ${finding.message}`))));
  row.dataset.key = action.key;
  row.ontoggle = () => {
    if (row.open && !row.querySelector(".detail")) row.append(actionDetail(action));
  };
  return row;
}

function effectCounts(counts = {}) {
  const sum = (...kinds) => kinds.reduce((n, kind) => n + (counts[kind] ?? 0), 0);
  const changes = sum("write", "rename", "unlink", "mkdir", "link", "chmod");
  const parts = [[sum("exec"), "program"], [changes, "file change"], [sum("connect"), "connection"]];
  return `ran it: ${parts.filter(([n]) => n > 0).map(([n, noun]) => plural(n, noun)).join(", ")}`;
}

function actionDetail(action) {
  const effects = effectsOf(action), section = (title, body) => body && el("div", el("h3", title), body);
  const names = [action.host, action.agent, action.session && `session ${action.session}`, action.tool,
    action.call && `call ${action.call}`, `action ${action.id}`];
  const accept = action.tainted && `sudo tracekit accept '${action.tainted.replaceAll("'", "'\\''")}'`;
  return el("div.detail",
    el("p", el("strong", "Why: "), action.rule),
    (action.notes ?? []).map(note => el("p.muted", note)),
    el("p.muted", names.filter(Boolean).join(" · ")),
    section("Caused by", actionLinks([action.causedBy])),
    section("It caused", actionLinks(action.caused)),
    section("Its agent was started by", actionLinks([action.startedBy])),
    section("The agent that it started", actionLinks(action.nested)),
    action.findings.map(finding => section(`Finding: ${finding.rule}`,
      el("div", el("p", finding.message), (finding.clauses ?? []).map(clause => el("pre", clause))))),
    section("Processes", effects.length > 0 && processList(processTree(effects))),
    el("div.pair", section("Files", operandList(effects, filesOf)), section("Addresses", operandList(effects, addressesOf))),
    section("If you have read this file and trust it", accept && el("pre", accept)),
    section("If this is the agent's own housekeeping, add this to a profile", action.suggest && el("pre", action.suggest)));
}

function actionLinks(actions) {
  const link = action => el(`li.${action.label}`,
    actionLink(action.key, el("span.tone", action.label), " ", el("code", action.summary || action.id)));
  return actions.some(Boolean) && paged(el("ul.links"), actions, 10, link);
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
    return el("li", programs.map((program, i) => effectLine(i ? "then" : node.pid, program)),
      node.status > 0 && effectLine("", `exit status ${node.status}`),
      node.children.length > 0 && (depth % 4 < 3 ? children() : deeper));
  });
}

// operands maps each file or address to the kinds of effect that it had.
function operands(effects, namesOf) {
  const kinds = new Map();
  for (const effect of effects) {
    for (const name of namesOf(effect)) kinds.set(name, (kinds.get(name) ?? new Set()).add(effect.kind));
  }
  return kinds;
}

function operandList(effects, namesOf) {
  const names = [...operands(effects, namesOf)];
  return names.length > 0 && paged(el("ul"), names, 30, ([name, kinds]) => el("li", effectLine([...kinds].join(","), name)));
}

// A very long line is folded, and shows in full when it is tapped or focused.
function effectLine(kind, text) {
  const long = text.length > 300, line = el(long ? "div.mono.clip" : "div.mono", el("span.kind", kind), " ", text);
  if (long) line.tabIndex = 0;
  return line;
}
