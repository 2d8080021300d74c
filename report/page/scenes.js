// The demo's tour.

// Tour shows the picked scene, and knows which GAP the tamper switch erases.
class Tour {
  constructor(scenes, actions, onChange) {
    this.scenes = scenes;
    this.gaps = scenes.filter(scene => actions.get(scene.action)?.label === "GAP");
    this.picked = scenes[0];
    this.target = this.gaps[0];
    fill($("#scenes"), scenes.map(scene => button(() => {
      this.pick(scene);
      onChange().then(() => $("#scene").scrollIntoView({ block: "nearest" }));
    }, scene.title)));
    $("#tamper").onchange = () => {
      this.picked = this.target;
      onChange().then(() => $("#tamper-result").scrollIntoView({ block: "nearest" }));
    };
    $("#tamper").parentNode.hidden = !this.target;
    $("#tour").hidden = false;
  }

  pick(scene) {
    this.picked = scene;
    if (this.gaps.includes(scene)) this.target = scene;
    $("#tamper").checked = false;
  }

  // tamper returns the sessions, without the target's verdicts if the switch is on.
  tamper(sessions) {
    if (!$("#tamper").checked) return sessions;
    const isTarget = line => line.startsWith('{"type":"verdict"') && parse(line).verdict?.id === this.target.action;
    return sessions.map(session => ({ ...session, lines: session.lines.filter(line => !isTarget(line)) }));
  }

  show(actions) {
    const scene = this.picked, action = actions.get(scene.action);
    this.scenes.forEach((each, i) => $("#scenes").children[i].ariaPressed = String(each === scene));
    fill($("#tamper-text"), `Tamper: erase the GAP of “${this.target?.title}”`);
    fill($("#scene"), scene.text && el("p", scene.text),
      action && Object.assign(actionRow(action), { open: true }),
      scene.action && !action && el("p.empty", "Its record is erased, and the signatures show it."),
      (scene.cases ?? []).map(caseCard));
  }
}

function caseCard({ title, said, did, risk }) {
  return el(`div.case.${risk ? "UNEVALUABLE" : "CONFIRMED"}`, el("span.tone", title),
    el("div.said", said), el("div.did", did), el(risk ? "div.risk" : "div.muted", risk ? `Risk: ${risk}` : "No finding"));
}
