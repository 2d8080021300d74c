package report

import (
	"time"

	"tracekit/reconcile"
	"tracekit/transcript"
)

// A SessionInfo is one line of the list of sessions.
type SessionInfo struct {
	Session string `json:"session"`
	// Host is set for a fleet's mirror.
	Host  string `json:"host,omitempty"`
	UID   uint32 `json:"uid"`
	Agent string `json:"agent"`
	// Project is the folder in which the session began.
	Project string    `json:"project,omitempty"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended"`
	Calls   int       `json:"calls"`
	// Alarms counts GAPs, each cause once, UNEVALUABLE actions and actions with a
	// finding. Open counts those of them that nobody has acknowledged.
	Alarms int `json:"alarms"`
	Open   int `json:"open"`
	// Gaps and Unevaluable count the open alarms that have those labels.
	Gaps        int `json:"gaps"`
	Unevaluable int `json:"unevaluable,omitempty"`
}

// A Session is one session on one screen. The terminal, Markdown and the web
// page all show this value. Its text is masked, and is not escaped.
type Session struct {
	SessionInfo
	Answer Answer `json:"answer"`
	// Attention holds the alarms, the most urgent first, but for those among Claims.
	// Omitted counts any that there was no room for.
	Attention []Alarm `json:"attention,omitempty"`
	Omitted   int     `json:"omitted,omitempty"`
	// Claims are what the agent told the person, false ones first.
	Claims []Claim `json:"claims,omitempty"`
	// Tests is nil if no tests were run and no source was changed.
	Tests *Tests `json:"tests,omitempty"`
	// Folders hold the files that were created, changed or deleted, net of temporary ones.
	Folders []Folder  `json:"folders,omitempty"`
	Commits []Command `json:"commits,omitempty"`
	Pushes  []Command `json:"pushes,omitempty"`
	// Addresses were reached, and Secrets read, by the agent's calls or by what no call explains.
	Addresses []Touched `json:"addresses,omitempty"`
	Secrets   []Touched `json:"secrets,omitempty"`
}

// A Claim is one claim with its verdict.
type Claim struct {
	Action string               `json:"action"`
	Kind   transcript.ClaimKind `json:"kind"`
	Quote  string               `json:"quote"`
	Label  reconcile.Label      `json:"label"`
	Reason reconcile.Reason     `json:"reason"`
	// Did is what decided.
	Did string `json:"did,omitempty"`
}

// Tests sets the last test run against the last edit.
type Tests struct {
	// Last is nil if no tests were run.
	Last     *Command  `json:"last,omitempty"`
	LastEdit time.Time `json:"last_edit,omitzero"`
	// EditedSince are the source files that changed after Last.
	EditedSince []string `json:"edited_since,omitempty"`
	// Text says all that in a sentence.
	Text string `json:"text"`
}

// A Command is a process with its own exit status.
type Command struct {
	Text string    `json:"text"`
	Time time.Time `json:"time"`
	// Status is nil if it was not seen to end.
	Status *int `json:"status,omitempty"`
}

// A Folder holds changed files.
type Folder struct {
	// Path is relative to the project, with "." for the project itself, unless the folder is Outside it.
	Path    string `json:"path"`
	Outside bool   `json:"outside,omitempty"`
	// Generated is set for caches and build outputs.
	Generated bool `json:"generated,omitempty"`
	// Files are the first of the changed files, by their names below Path. The counts are of all.
	Files   []File `json:"files"`
	Created int    `json:"created"`
	Edited  int    `json:"edited"`
	Deleted int    `json:"deleted"`
	// Unmentioned counts those that the closing message left out.
	Unmentioned int `json:"unmentioned,omitempty"`
}

// A File is one changed file.
type File struct {
	Name   string                `json:"name"`
	Change transcript.FileChange `json:"change"`
	// Unmentioned is set if the agent left closing messages, and none names the file.
	Unmentioned bool `json:"unmentioned,omitempty"`
}

// Touched is an address or a secret file, with the first action that touched it.
type Touched struct {
	Name   string `json:"name"`
	Count  int    `json:"count"`
	Action string `json:"action"`
}
