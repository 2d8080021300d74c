// The demo's tour.

function showScenes(scenes, actionOf) {
  const buttons = scenes.map(scene => button(() => pick(scene), scene.title));
  function pick(scene) {
    buttons.forEach((b, i) => b.ariaPressed = String(scenes[i] === scene));
    const action = actionOf(scene.action);
    fill($("#scene"), scene.text && el("p", scene.text), action && Object.assign(actionRow(action), { open: true }), scene.rows && el("table",
      el("tr", scene.columns.map(name => el("th", name))), scene.rows.map(row => el("tr", row.map(cell => el("td", cell))))));
  }
  fill($("#scenes"), buttons);
  $("#tour").hidden = false;
}

// erase returns the sessions without the record of their first GAP.
function erase(sessions) {
  const isGap = line => line.startsWith('{"type":"verdict"') && parse(line).verdict.label === "GAP";
  const victim = sessions.find(session => session.lines.some(isGap));
  return sessions.map(session => session === victim ? { ...session, lines: session.lines.toSpliced(session.lines.findIndex(isGap), 1) } : session);
}
