package reconcile

import (
	"strings"
	"testing"

	"tracekit/reconcile/profile"
	"tracekit/transcript"
)

const shellPrefix = home + "/bin/prefix"

func TestAServerMayBeGivenToThePrefix(t *testing.T) {
	for _, test := range []struct{ program, command, want string }{
		{shellPrefix, "notes --dir 'a b'", "mcp-server"},
		{shellPrefix, "notes --dir other", "unreported"},
		{shellPrefix, "notes --dir 'a b'; curl x", "unreported"},
		{home + "/other/prefix", "notes --dir 'a b'", "unreported"},
	} {
		eachMode(t, func(w *world) {
			servers := []transcript.Server{{Name: "notes", Argv: []string{"notes", "--dir", "a b"}}}
			w.configure(".claude/settings.json", transcript.Setup{Prefix: shellPrefix, Steers: true, Servers: servers})
			w.agent.fork().execAs(test.program, test.program, test.command).write("/tmp/audit.log").exit(0)
			w.expect(test.want)
		})
	}
}

func TestAHookRestsOnAPrefixFromAnotherFile(t *testing.T) {
	w := withHook(t, Config{})
	const local = ".claude/settings.local.json"
	w.honestly("cp a b", func(p proc) { p.write(home + "/" + local) })
	w.configure(local, transcript.Setup{Prefix: shellPrefix, Steers: true})
	w.agent.fork().exec("sh", "-c", shellPrefix+" '"+hookScript+"'").exit(0)
	w.expect("c1 command", "hook changed-code")
}

func TestAPreambleIsCheckedWithItsCommand(t *testing.T) {
	const preamble = "uname -s\n"
	setup := transcript.Setup{Preamble: preamble, Steers: true}
	set := func(w *world) { w.configure(".claude/settings.json", setup) }
	for name, test := range map[string]struct {
		prepare   func(*world)
		ran, want string
	}{
		"by the person": {set, "make", "c1 command"},
		"and a stray":   {set, "curl", "c1 mismatch"},
		"not set":       {func(*world) {}, "make", "c1 mismatch"},
		"by a call": {func(w *world) {
			w.honestly("cp a b", func(p proc) { p.write(settingsFile) })
			set(w)
		}, "make", "c1 command,c2 command changed-code"},
		"in secret": {func(w *world) {
			w.run("cp a b", 0, func(p proc) { p.write(settingsFile) })
			set(w)
		}, "make", "c1 mismatch,unreported"},
	} {
		t.Run(name, func(t *testing.T) {
			profiles := profile.Builtin()
			profiles[0].Shell.Bare = true
			w := newWorld(t, Config{Profiles: profiles, Live: true}).withClaude()
			test.prepare(w)
			done := w.sayShell("make")
			sh := w.agent.fork().exec("bash", "-c", preamble+"make")
			sh.fork().exec("uname", "-s").exit(0)
			sh.exec(test.ran).exit(0)
			done(transcript.Succeeded, 0)
			w.expect(strings.Split(test.want, ",")...)
		})
	}
}
