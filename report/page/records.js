// Turns a page's records into actions. Effects stay text until one is looked at.

const LABELS = ["GAP", "UNEVALUABLE", "CONFIRMED", "NONE"];
const EFFECT = '{"type":"effect","root":"';

// keyOf names an action or a session, whose ids may repeat among a fleet's hosts.
const keyOf = (host, id) => host ? `${host}:${id}` : id;
const sessionKey = (host, id) => keyOf(host, id || "none");

async function unpack(session) {
  const stream = new Blob([fromBase64(session.data)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return { ...session, lines: splitLines(await new Response(stream).text()) };
}

// readActions maps each action's key to its last verdict, oldest first.
function readActions(sessions) {
  const actions = new Map(sessions.flatMap(readSession).sort((a, b) => a.from - b.from).map(a => [a.key, a]));
  for (const action of actions.values()) {
    const related = id => id && id !== action.id ? actions.get(keyOf(action.host, id)) : undefined;
    action.causedBy = related(action.cause) ?? action.findings.map(finding => related(finding.action)).find(Boolean);
    action.causedBy?.caused.push(action);
    action.startedBy = related(action.within);
    action.startedBy?.nested.push(action);
  }
  return actions;
}

function readSession({ host, lines, certified }) {
  const effects = new Map(), calls = new Map(), verdicts = new Map();
  for (const line of lines.slice(certified ? 2 : 0)) {
    if (line.startsWith(EFFECT)) {
      const root = line.slice(EFFECT.length, line.indexOf('"', EFFECT.length));
      if (!effects.has(root)) effects.set(root, []);
      effects.get(root).push(line);
      continue;
    }
    const { call, verdict } = parse(line);
    if (call) calls.set(call.id, call);
    if (verdict) verdicts.set(verdict.id, verdict);
  }
  return [...verdicts.values()].map(v => {
    const call = calls.get(v.call), lines = (v.roots ?? []).flatMap(root => effects.get(root) ?? []);
    const from = Date.parse(v.time), asked = Date.parse(call?.time ?? v.time);
    return {
      ...v, host, lines, from, findings: v.findings ?? [], caused: [], nested: [],
      key: keyOf(host, v.id), sessionKey: sessionKey(host, v.session),
      label: LABELS.includes(v.label) ? v.label : "UNEVALUABLE",
      saidAt: (v.call || v.claim) && [asked, Date.parse(call?.ended ?? "") || asked],
      didAt: !v.claim && (lines.length > 0 || v.effects?.length > 0) && [from, Date.parse(v.ended ?? v.time)],
    };
  });
}

// parse gives nothing for a damaged record, which verification reports.
function parse(line) {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    return {};
  }
}

function effectsOf(action) {
  action.parsed ??= action.lines.map(line => parse(line).effect).filter(Boolean);
  return action.parsed.length ? action.parsed : action.effects ?? [];
}

const isProgram = effect => effect.kind === "exec" || effect.kind === "running";
const filesOf = effect => isProgram(effect) ? [] : [effect.path, effect.to].filter(Boolean);
const addressesOf = effect => effect.addr ? [effect.addr] : [];

const needsAttention = action => action.label === "GAP" || action.label === "UNEVALUABLE" || action.findings.length > 0;

function matcher(query) {
  const wanted = query.trim().toLowerCase();
  return text => text?.toLowerCase().includes(wanted);
}

// mentions reports whether some text that the page shows of an action matches.
function mentions(action, matches) {
  const { id, call, reason, said, did, summary, findings } = action;
  const inEffect = effect => [effect.path, effect.to, effect.addr, effect.argv?.join(" ")].some(matches);
  return [id, call, reason, said, did, summary].some(matches) ||
    findings.some(finding => matches(finding.rule) || matches(finding.message)) || effectsOf(action).some(inEffect);
}
