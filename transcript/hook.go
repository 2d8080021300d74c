package transcript

// Hooks is how an agent talks to a program that it runs at set points, such as
// before a tool call, and how root makes every user's agent run that program.
type Hooks struct {
	// Recognizes tells this agent's events from those of others. An event that
	// no agent recognizes belongs to the first for which this is nil.
	Recognizes func(event Value) bool
	// Read returns what an event says. The caller fills in Agent.
	Read func(event Value) HookEvent
	// Use says what a tool would do, and whether the agent has such a tool.
	Use func(tool string, input Value, cwd string) (use ToolUse, known bool)
	// Reply returns what the hook prints, as JSON, to refuse a call or the end
	// of a turn. With ask, which needs CanAsk, the person decides instead.
	Reply func(e *HookEvent, ask bool, reason string) any

	// Attach, if set, returns what makes one launch of the agent run a hook at
	// the end of each turn. Its files will be in the folder dir.
	Attach func(hook *ManagedHook, dir string) (Attachment, error)

	// ManagedFile holds the settings that only root can change. Manage returns
	// its new text, with the hook in it, or without if the hook is nil. An empty
	// text removes the file.
	ManagedFile string
	Manage      func(old []byte, hook *ManagedHook) ([]byte, error)
	// Skips says when the agent runs no hook although its managed file has one.
	Skips string
}

// A HookKind is a point at which an agent runs a hook. The zero value stands
// for every other point.
type HookKind uint8

// The kinds of hook event.
const (
	HookCall   HookKind = iota + 1 // a tool is about to run
	HookAsking                     // the person is being asked about a call
	HookPrompt                     // the person has sent a prompt
	HookStop                       // a turn is about to end
)

// A HookEvent is what an agent sends to a hook.
type HookEvent struct {
	Kind                HookKind
	Agent, Session, Cwd string
	// Transcript is the path of the session's transcript, if stated.
	Transcript string

	// Call is the transcript's id for the call, if the agent gives it.
	Call, Tool string
	Input      Value
	// CanAsk says that an answer of "ask" reaches a person and lifts none of the
	// agent's own rules. The agent must then send HookAsking when it asks.
	CanAsk bool

	// Text is the prompt of HookPrompt, or the closing message of HookStop.
	Text string
	// Statement holds the claims of a closing message, once the hook's own
	// process has found them. No server reads the message.
	Statement *Statement
	// Repeated marks a HookStop of a turn that a hook has already sent back.
	Repeated bool
}

// A ManagedHook is the program that an agent is to run.
type ManagedHook struct {
	// Blocking is the shell command for HookCall, which blocks the call if the
	// program fails. Passing, for the other kinds, never fails.
	Blocking, Passing string
	// Seconds is how long the agent waits for either.
	Seconds int
}

// An Attachment is what one launch of an agent gets, to run a hook.
type Attachment struct {
	// Args follow the agent's name on its command line.
	Args, Env []string
	Files     map[string][]byte
}

// HookWords are in every command of a ManagedHook, before the agent's name.
const HookWords = " hook --agent "

// A ToolUse is what a tool would do if it ran. Unlike a Call it holds the
// contents of files, so it is never stored.
type ToolUse struct {
	Call
	// Typable says that the agent can later type into Command, and runs no hook
	// for what it types.
	Typable bool
	Edits   []Edit
	// Shows are the files whose contents go to the model, and Uploads those that
	// go to the agent's vendor. Either may be a glob.
	Shows, Uploads []string
	// Fetches are the URLs that are requested from this host.
	Fetches []string
	// Remote says that the tool's arguments leave this host.
	Remote bool
	// Destroys names what the tool deletes for good, and Schedules the work that
	// it leaves to run after the session.
	Destroys, Schedules string
}

// An Edit is a change with the text that it puts in the file.
type Edit struct {
	Change
	Text string
	// Whole says that Text replaces all that the file held.
	Whole bool
}

// A Gating says what the gate made of a call. It is empty for one that the gate
// allowed, that a person was asked about, or that no gate was meant to see.
type Gating string

// What the gate can make of a call.
const (
	GateDenied      Gating = "denied"
	GateCouldNotAsk Gating = "could-not-ask" // it blocked the call, since an ask would have reached nobody
	GateUnasked     Gating = "unasked"       // it answered ask, and the agent ran the call without asking
	GateSkipped     Gating = "skipped"       // the agent ran the call and never told the gate
)

// Blocks reports whether the agent was told not to run the call.
func (g Gating) Blocks() bool { return g == GateDenied || g == GateCouldNotAsk }
