package agent

// Names returns those of the built-in agents, which are their programs' too.
func Names() []string {
	var names []string
	for _, a := range All() {
		names = append(names, a.Name)
	}
	return names
}
