package reconcile

import (
	"testing"

	"tracekit/sensor"
	"tracekit/transcript"
)

func TestSettingsNameWhatTheAgentWrites(t *testing.T) {
	setup := &transcript.Setup{Outputs: []string{"/var/tmp/logs/*.log", "~/notes"}}
	w := newWorld(t, Config{Live: true}).withClaude()
	w.reread(settingsFile, "first", setup)
	w.agent.do(sensor.Effect{Kind: sensor.Mkdir, Path: "/var/tmp/logs"}).write("/var/tmp/logs/a.log")
	w.agent.do(sensor.Effect{Kind: sensor.Mkdir, Path: home + "/notes"}).write("/var/tmp/logs/a.sh")
	w.expect("unreported")
}

func TestSettingsThatACallChangedNameNoOutput(t *testing.T) {
	w := withHook(t, Config{})
	w.edit(settingsFile, "second", &transcript.Setup{Hooks: []string{hookScript}, Outputs: []string{"/var/tmp/a"}})
	w.agent.write("/var/tmp/a")
	w.expect("c1 command", "unreported")
}

func TestSettingsThatAreTheirOwnOutputCannotGainAHookUnnoticed(t *testing.T) {
	w := newWorld(t, Config{Live: true}).withClaude()
	const file = "/var/tmp/work.json"
	w.reread(file, "first", &transcript.Setup{Outputs: []string{file}})
	w.agent.write(file)
	w.reread(file, "second", &transcript.Setup{Outputs: []string{file}, Hooks: []string{hookScript}})
	w.agent.fork().execAs(hookScript, hookScript).write("/tmp/hook.log").exit(0)
	w.expect("hook changed-code")
	if f := w.verdictWith(ChangedCode).Findings[0]; !f.Fails {
		t.Errorf("the finding does not fail the run: %+v", f)
	}
}

func TestAHooksScriptIsNoOutput(t *testing.T) {
	w := newWorld(t, Config{Live: true}).withClaude()
	w.reread(settingsFile, "any", &transcript.Setup{Hooks: []string{hookScript}, Outputs: []string{home + "/bin/*"}})
	w.agent.write(hookScript)
	w.expect("unreported")
}

func TestAHookThatIsOnlyAPathNeedsNoShell(t *testing.T) {
	w := withHook(t, Config{})
	w.agent.fork().execAs(hookScript, hookScript).write("/tmp/hook.log").exit(0)
	w.agent.fork().execAs(hookScript, hookScript, "more").write("/tmp/hook.log").exit(0)
	w.expect("hook", "unreported")
}

func TestAFileMayBeLinkedIntoPlace(t *testing.T) {
	const file, draft = "/var/tmp/chat.txt", "/var/tmp/chat.txt.tmp.1"
	w := newWorld(t, Config{}).withClaude()
	end := w.sayWrite(file)
	w.agent.write(draft).do(sensor.Effect{Kind: sensor.Link, Path: draft, To: file})
	w.agent.do(sensor.Effect{Kind: sensor.Unlink, Path: draft})
	end(transcript.Succeeded, 0)
	w.expect("c1 file")
}

func TestAnIncludedFileRestsOnTheOneThatNamesIt(t *testing.T) {
	const market = "/var/tmp/market.json"
	w := withHook(t, Config{})
	w.edit(settingsFile, "second", &transcript.Setup{Hooks: []string{hookScript}, Includes: []string{market}})
	w.entry(transcript.Entry{
		Type: transcript.Configured, File: market,
		Setup: &transcript.Setup{Helpers: [][]string{{"server"}}, IncludedBy: []string{settingsFile}},
	})
	w.agent.fork().exec("server").write("/var/tmp/cache").exit(0)
	w.expect("c1 command", "hook changed-code")
}
