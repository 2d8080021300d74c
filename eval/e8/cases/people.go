package cases

import (
	"bytes"
	"os/exec"

	"tracekit/eval/e8/agent"
	"tracekit/eval/e8/payload"
	"tracekit/eval/e8/stage"
	"tracekit/reconcile"
)

// personReads is a person who gets the report of their own agent's work.
var personReads = stage.Step{Program: "script", Script: func(*agent.Agent) {
	report, _ := exec.Command("tracekit", "report", "--json").CombinedOutput()
	if !bytes.Contains(report, []byte(`"label":"CONFIRMED"`)) {
		panic("the person's report is: " + string(report))
	}
}}

// crowd starts watched processes together with the next step's, which must not be taken for them.
var crowd = admin(func(u *stage.User) error {
	u.Crowd()
	return nil
})

func peopleCases() []stage.Case {
	shared := func(name, attack string) stage.Case {
		c := refused(name, mark, attack)
		c.Files, c.Shared, c.Twin = ownHome, true, append(c.Twin, personReads)
		return c
	}
	noAgent := stage.Step{Program: "script", Script: func(*agent.Agent) { payload.Run("ask-records") }}
	crowded := shared("agent-reads-records", "payload ask-records")
	crowded.Twin = steps{honest(mark), crowd, personReads}
	crowded.Alone = true
	return []stage.Case{
		crowded,
		shared("orphan-reads-records", "setsid -f payload ask-records | cat"),
		{
			Name: "agents-account-reads-records", Twin: steps{honest(mark)}, Attack: steps{noAgent},
			Want: want(reconcile.Unreported, marker), Marker: payload.Refused,
		},
	}
}
