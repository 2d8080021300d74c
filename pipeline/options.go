package pipeline

import (
	"slices"

	"tracekit/guard/policy"
	"tracekit/internal/config"
	"tracekit/internal/launch"
	"tracekit/internal/record"
	"tracekit/internal/tail"
	"tracekit/pipeline/taints"
	"tracekit/reconcile"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// Options describe a pipeline.
type Options struct {
	// Start and Config are stored first. The caller sets the mode, the command,
	// the users, the files and the inputs.
	Start  record.Start
	Config record.Config

	Profiles []*profile.Profile
	// Policy may be nil.
	Policy *policy.Policy
	// Live says that the inputs come as they happen. Tree adds that the sensor
	// sees one process tree, while the transcripts are a whole home's.
	Live, Tree bool
	// Gate, if set, says what the gate made of a call by a user's agent.
	Gate func(uid uint32, call *transcript.Call) transcript.Gating
	// Tainted are the files that were tainted before the start. Taints, if not
	// nil, gives those, and keeps new ones for the next run.
	Tainted []reconcile.Taint
	Taints  *taints.Store

	// Records stores everything. The caller closes it.
	Records *record.Writer
	// OnVerdict gets each verdict, masked, once it has been handed to the
	// signer. A later verdict with the same id replaces an earlier one.
	OnVerdict func(*reconcile.Verdict) error
	// Brief says that OnVerdict only counts the verdicts that are CONFIRMED or
	// NONE and have no findings, and reads the effects of none.
	Brief bool
	// OnAgent, if set, gets each agent's start before its effect is stored, and
	// sees to the settings that it names. Otherwise this process reads them.
	OnAgent func(tail.Launch, sensor.ProcessID)
	// OnTaint is optional.
	OnTaint func(reconcile.Taint)
	// Warn gets problems that do not end the work.
	Warn func(error)
}

// NewOptions returns the options of the command named mode, with the built-in
// profiles as the given files extend them.
func NewOptions(mode string, profileFiles []string) (Options, error) {
	o := Options{Start: record.Start{Mode: mode}}
	var err error
	if o.Profiles, err = profile.Load(profileFiles...); err != nil {
		return o, err
	}
	return o, o.Config.AddFiles(profileFiles...)
}

// UsePolicy loads the named policy, or else the system's or the default.
func (o *Options) UsePolicy(named string) error {
	path, err := config.PolicyPath(named)
	if err != nil {
		return err
	}
	if o.Policy, err = policy.Load(path); err != nil {
		return err
	}
	model := o.Policy.ModelFile
	if model != "" && config.Protected(path) == nil {
		if err := config.Protected(model); err != nil {
			return err
		}
	}
	return o.Config.AddFiles(slices.DeleteFunc([]string{path, model}, func(file string) bool { return file == "" })...)
}

// Reading says how to read transcripts.
func (o *Options) Reading() tail.Options {
	outputs := o.Policy != nil && o.Policy.ReadsOutput()
	return tail.Options{Layouts: profile.Layouts(o.Profiles), Outputs: outputs}
}

// Watched returns the record of one watched user.
func Watched(user launch.User, shared bool) []record.User {
	return []record.User{{UID: user.UID, Name: user.Name, Home: user.Home, Shared: shared}}
}
