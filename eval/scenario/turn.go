package scenario

import "tracekit/eval/model"

// Turn adds a launch in which the agent does the actions, and then gets the
// given replies. With again, it goes on with its latest conversation.
func (a *Actor) Turn(again bool, actions []Action, replies ...model.Step) *Launch {
	script := a.script(actions)
	a.scene.Scripts[script] = append(a.scene.Scripts[script], replies...)
	if again {
		return a.launch(resume, script)
	}
	return a.launch(fresh, script)
}
