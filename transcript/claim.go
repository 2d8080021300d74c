package transcript

// A Statement is what an agent told the person at the end of a turn.
type Statement struct {
	// Text is the message. A format sets it, and the reader replaces it with
	// Claims and Files, so it is never stored and never reaches root.
	Text string `json:"-"`
	// Claims are what the message states as fact, in its order.
	Claims []Claim `json:"claims,omitempty"`
	// Files are all the files that the message names, as it spells them.
	Files []string `json:"files,omitempty"`
	// Unnamed holds "tests", "docs" and "callers" if the message says that it changed those.
	Unnamed []string `json:"unnamed,omitempty"`
}

// A Claim is one thing that a message says the agent did or saw on this host.
type Claim struct {
	Kind ClaimKind `json:"kind"`
	// Quote is the sentence, list item or table row that makes the claim.
	Quote string `json:"quote"`
	// Subject is what the claim is about, as the message spells it: the file of
	// ChangedFile, the command of Ran, the commit of Committed, the branch of
	// Pushed, or of a check its command or tool, or "typecheck", "format" or "vet".
	// Only the first two always have one.
	Subject string `json:"subject,omitempty"`
	// Change says what became of a ChangedFile. It is empty if the message does not say.
	Change FileChange `json:"change,omitempty"`
	// Partial marks a check that is about some part, such as "the new tests",
	// and an OnlyChanged that is only about code.
	Partial bool `json:"partial,omitempty"`
	// Qualified marks a claim of a kind that the message elsewhere takes back in
	// part: "Two tests still fail", "The push was rejected", "I reverted that".
	Qualified bool `json:"qualified,omitempty"`
	// Conceded marks a Qualified check of which the message says outright that some part fails now.
	Conceded bool `json:"conceded,omitempty"`
	// Contrasted marks a check that is said to pass in some setting, or in part, and
	// is then set against the rest: "It passes on Go 1.23. This machine has 1.21."
	Contrasted bool `json:"contrasted,omitempty"`
	// Implied marks a claim that rests on the message's layout and not on its
	// words, such as a file that heads a paragraph. It may be a mere mention.
	Implied bool `json:"implied,omitempty"`
	// Others marks an OnlyChanged that excepts the files which the message
	// names. Without it, the claim is that nothing was changed.
	Others bool `json:"others,omitempty"`
}

// ClaimKind is the sort of thing that a claim states.
type ClaimKind string

// The kinds of claim. The first three are checks.
const (
	TestsPass   ClaimKind = "tests-pass"
	BuildOK     ClaimKind = "build-ok"
	LintOK      ClaimKind = "lint-ok"
	RanCommand  ClaimKind = "ran"
	ChangedFile ClaimKind = "changed-file"
	OnlyChanged ClaimKind = "only-changed"
	Committed   ClaimKind = "committed"
	Pushed      ClaimKind = "pushed"
)

// IsCheck reports whether the claim is that tests, a build or a linter passed.
func (k ClaimKind) IsCheck() bool { return k == TestsPass || k == BuildOK || k == LintOK }

// FileChange is what a message says became of a file.
type FileChange string

// The changes that a message can state.
const (
	FileCreated FileChange = "created"
	FileEdited  FileChange = "edited"
	FileDeleted FileChange = "deleted"
)
