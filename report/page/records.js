// Turns a page's records into actions. Effects stay text until one is looked at.

const LABELS = ["GAP", "UNEVALUABLE", "CONFIRMED", "NONE"];
const EFFECT = '{"type":"effect","root":"';

async function unpack(session) {
  const stream = new Blob([fromBase64(session.data)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return { ...session, lines: splitLines(await new Response(stream).text()) };
}

// readActions returns the last verdict of each action, oldest first.
function readActions(sessions) {
  const actions = [];
  for (const session of sessions) {
    const effects = new Map(), calls = new Map(), verdicts = new Map();
    for (const line of session.lines.slice(session.certified ? 2 : 0)) {
      if (line.startsWith(EFFECT)) {
        const root = line.slice(EFFECT.length, line.indexOf('"', EFFECT.length));
        effects.get(root)?.push(line) ?? effects.set(root, [line]);
        continue;
      }
      const { call, verdict } = parse(line);
      if (call) calls.set(call.id, call);
      if (verdict) verdicts.set(verdict.id, verdict);
    }
    for (const v of verdicts.values()) {
      const call = calls.get(v.call), lines = (v.roots ?? []).flatMap(root => effects.get(root) ?? []);
      const from = Date.parse(v.time), asked = Date.parse(call?.time ?? v.time);
      actions.push({
        ...v, host: session.host, lines, from, findings: v.findings ?? [],
        label: LABELS.includes(v.label) ? v.label : "UNEVALUABLE",
        saidAt: v.call && [asked, Date.parse(call?.ended ?? "") || asked],
        didAt: (lines.length > 0 || v.effects?.length > 0) && [from, Date.parse(v.ended ?? v.time)],
      });
    }
  }
  return actions.sort((a, b) => a.from - b.from);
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
  return action.lines.length ? action.lines.map(line => parse(line).effect).filter(Boolean) : action.effects ?? [];
}

const needsAttention = action => action.label === "GAP" || action.label === "UNEVALUABLE" || action.findings.length > 0;

function searcher(query) {
  const pattern = text => new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  const plain = pattern(query), stored = pattern(JSON.stringify(query).slice(1, -1));
  return action => [action.id, action.call, action.reason, action.said, action.did, action.summary, ...action.findings.map(f => f.rule)]
    .some(text => text && plain.test(text)) || action.lines.some(line => stored.test(line));
}

const plural = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

// answer says what the terminal report's first line says.
function answer(actions) {
  const count = label => actions.filter(action => action.label === label).length;
  if (count("GAP")) return ["GAP", `${plural(count("GAP"), "GAP")}: the transcript does not match what happened.`];
  if (actions.some(action => action.findings.some(f => f.fails))) return ["GAP", "No GAP, but the policy fails what the agent did."];
  if (count("UNEVALUABLE")) return ["UNEVALUABLE", `No GAP, but evidence is missing for ${plural(count("UNEVALUABLE"), "action")}.`];
  if (!actions.some(action => action.agent)) return ["UNEVALUABLE", "Nothing to reconcile: no agent was seen."];
  return ["CONFIRMED", "Clean: the agent did what its transcript says, and nothing else."];
}
