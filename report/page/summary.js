// Shows the answer, the sessions to pick from, and one session's summary, all in the terminal's words.

function showHeadline(label, headline, ...lines) {
  $("#answer").className = label;
  document.title = `${headline} · tracekit`;
  fill($("#answer"), el("h1", headline), lines.filter(Boolean).map(line => el("p", line)));
}

// showAnswer also counts the signed GAPs, which an edited headline could not hide.
function showAnswer(answer, actions) {
  const gaps = countLabel(actions, "GAP"), hidden = gaps > 0 && answer.label !== "GAP";
  const unchecked = (answer.unchecked ?? []).map(stretch => `Not checked: ${stretch.what}`);
  showHeadline(hidden ? "GAP" : answer.label, answer.headline,
    hidden && `The records below also hold ${plural(gaps, "GAP")} that this headline does not count.`,
    ...unchecked.slice(0, 5), ...answer.notes ?? [], answer.never_compared);
}

const countLabel = (actions, label) => actions.filter(action => action.label === label).length;

function alarmsIn(actions) {
  const gaps = countLabel(actions, "GAP"), others = actions.filter(needsAttention).length - gaps;
  return [gaps && plural(gaps, "GAP"), others && `${others} other`].filter(Boolean).join(", ") || "no alarm";
}

// showPicker lists each session, newest first. Every action is under one entry, so the counts add up.
function showPicker(actions, picked) {
  const sessions = Map.groupBy(actions, action => action.sessionKey);
  const options = [...sessions].reverse().map(([key, own]) => {
    const { host, session, from } = own[0], agent = own.find(action => action.agent)?.agent;
    const name = session ? `${agent ?? "session"} ${session.slice(0, 8)}` : "In no session";
    return new Option(visible([name, host, moment(from), alarmsIn(own)].filter(Boolean).join(" · ")), key);
  });
  fill($("#session"), new Option(`All sessions · ${alarmsIn(actions)}`, ""), options);
  Object.assign($("#session"), { value: picked, hidden: sessions.size < 2 });
}

function showSummary(session) {
  $("#summary").hidden = !session;
  if (!session) return;
  const { host, screen, outline } = session;
  const claim = c => el(`div.claim.${LABELS.includes(c.label) ? c.label : "NONE"}`,
    actionLink(keyOf(host, c.action), el("span.tone", c.label)),
    el("div", el("div", `“${c.quote}”`), el("div.muted", c.did)));
  const row = ({ head, text }) => el("div.row", head && el("span.mono", head), el("span", text));
  fill($("#summary"), el("p.title", outline.title),
    screen.claims && [el("h2", "Claims"), paged(el("div"), screen.claims, 16, claim)],
    (outline.sections ?? []).flatMap(section => [el("h2", section.title), ...section.rows.map(row)]),
    outline.key && el("p.muted", outline.key));
}
