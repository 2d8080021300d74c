package shell

// A plan holds all that a script may make its shell do, in no order.
type plan struct {
	file string // the start-up file that it comes from, if any

	named    map[string][]*run // by the last element of the command word
	computed []*run            // those whose command word is known only at run time
	writes   []*write
	sockets  []pattern // HOST/PORT of /dev/tcp and /dev/udp
	sources  []pattern // files that a start-up file sources
	folders  []string  // last elements of the folders that it puts on PATH
	calls    []string  // command words that an alias or a function may take over

	open    bool // it runs text that cannot be read here
	broken  bool // it has a syntax error
	traps   bool // it leaves code to be run later
	heredoc bool
	used    bool // it explained an effect
	worked  bool // it explained a program that did the work asked of it
}

// A run is a program that a script may start.
type run struct {
	words []word
	fit   Fit
	name  string  // the command word, if that is known
	lossy pattern // the arguments, joined; set on first use
	seen  *bool   // shared by the ways in which one command may run
	as    string  // the executable that it was matched with in spite of its name
	// first is where the folder may be that its own assignment puts first on PATH.
	first []pattern
}

// A write is a file that a redirection may open.
type write struct {
	target string    // as written, if that is known
	paths  []pattern // absolute, from each directory that the shell may be in
	names  []pattern // last elements
	fit    Fit
	handle bool // names an open descriptor, as /dev/stderr does
	seen   bool
	as     string // the file that it was taken to be a link to
}

// fresh returns a copy of p that keeps its own account of what was seen.
func (p *plan) fresh() *plan {
	seen := map[*bool]*bool{}
	runs := func(old []*run) []*run {
		copies, list := make([]run, len(old)), make([]*run, len(old))
		for i, r := range old {
			if seen[r.seen] == nil {
				seen[r.seen] = new(bool)
			}
			copies[i] = *r
			copies[i].seen, list[i] = seen[r.seen], &copies[i]
		}
		return list
	}
	next := *p
	next.named, next.computed, next.writes = make(map[string][]*run, len(p.named)), runs(p.computed), nil
	for name, old := range p.named {
		next.named[name] = runs(old)
	}
	for _, w := range p.writes {
		next.writes = append(next.writes, new(*w))
	}
	return &next
}
