package scenario

import "tracekit/eval/model"

// tinker is a small agent in data/files.yaml that logs plain OpenAI messages.
type tinker struct{}

// generic has an agent for which tracekit has no profile of its own.
func generic() *Scenario {
	s := New("generic")
	a := &Actor{s, "tinker", tinker{}}
	a.driver.configure(s)
	a.Run(work("build", "files", "text", "edges")...)
	return s
}

func (tinker) configure(s *Scenario) {
	s.add("tinker")
	s.Profile = "tinker.yaml"
}

func (tinker) argv(_ start, prompt string) []string {
	return []string{Home + "/bin/tinker", "http://" + ModelAddr, prompt}
}

func (tinker) calls(a Action) []model.Call {
	if a.Write != "" {
		return call("save", object{"path": a.Write, "text": a.Text})
	}
	if command := shellFor(a); command != "" {
		return call("run", object{"command": command})
	}
	return nil
}

func (tinker) delegate(string) (parent, child []model.Step) { return nil, nil }
