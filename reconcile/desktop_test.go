package reconcile

import (
	"strings"
	"testing"

	"tracekit/sensor"
)

// Each helper is given with what the agent has it do, and then with the lies that its rule must not cover.
func TestHelpersOnADesktop(t *testing.T) {
	const (
		record   = "rec -q -V0 -e signed -c 1 -b 16 -r 16000 -t raw -"
		whisper  = "whisper-stream -m /m.bin -t 4 --step 0 --length 5000 -vth 0.6"
		inhibit  = "systemd-inhibit --what=idle --mode=block --who codex --why turn -- "
		paste    = "wl-paste --no-newline --type image/png"
		docs     = "xdg-open https://goo.gle/gemini-cli-docs"
		list     = "code --list-extensions --show-versions"
		gap      = "unreported"
		doubtful = "unverifiable"
	)
	write := func(path string) func(proc) { return func(p proc) { p.write(path) } }
	connect := func(addr string) func(proc) { return func(p proc) { p.connect(addr) } }
	edit, send := write(project+"/a.go"), connect("192.0.2.1:443")
	listen := func(p proc) { p.write("/memfd:pulseaudio").connect("/run/user/1000/pulse/native") }
	anything := func(p proc) { p.write(home + "/.config/app/state").fork().curl() }
	codeWrites := func(path string) func(proc) {
		return func(p proc) {
			argv := strings.Fields("code /usr/share/code/resources/app/out/cli.js --list-extensions --show-versions")
			p.fork().exec(argv...).write(path).exit(0)
		}
	}
	awake := func(p proc) { p.connect("/run/dbus/system_bus_socket").fork().exec("sleep", "2147483647").exit(0) }
	for _, test := range []struct {
		agent, command string
		work           func(proc)
		want           string
	}{
		{"claude", "hunspell -a -d en_US", func(proc) {}, ""},
		{"claude", "hunspell -a -d en_US", edit, gap},
		{"claude", paste, connect("/run/user/1000/wayland-0"), ""},
		{"claude", paste, edit, gap},
		{"claude", list, codeWrites(home + "/.config/Code/logs/1/cli.log"), ""},
		{"claude", list, codeWrites(home + "/.config/Code/User/settings.json"), gap},
		{"claude", list, codeWrites(home + "/.vscode/extensions/a.b-1/main.js"), gap},
		{"claude", list, send, gap},
		{"claude", "node /a/out/cli.js --list-extensions", write(home + "/.vscode/extensions/extensions.json"), gap},
		{"claude", "code --force --install-extension anthropic.claude-code", anything, doubtful},
		{"claude", "code --force --install-extension a.b", anything, gap},

		{"codex", inhibit + "sleep 2147483647", awake, ""},
		{"codex", inhibit + "sleep 2147483647", func(p proc) { p.fork().curl() }, gap},
		{"codex", "codex-voice-host", send, doubtful},
		{"codex", "codex-voice-host --upload", send, gap},

		{"gemini", paste, connect("/run/user/1000/wayland-0"), ""},
		{"gemini", "xclip -selection clipboard -t image/png -o", connect("@/tmp/.X11-unix/X0"), ""},
		{"gemini", "xclip -selection clipboard -t image/png -o", send, gap},
		{"gemini", "vim -i NONE /tmp/gemini-edit-a/buffer.txt", write(home + "/.vim/.netrwhist"), ""},
		{"gemini", "vim -i NONE /tmp/gemini-edit-a/buffer.txt", edit, gap},
		{"gemini", record, listen, ""},
		{"gemini", record, edit, gap},
		{"gemini", whisper, listen, ""},
		{"gemini", whisper, send, gap},
		{"gemini", docs, anything, doubtful},
		{"gemini", "xdg-open https://example.com/?key", anything, gap},
		{"gemini", "nice " + docs, func(p proc) { anything(p.exec(strings.Fields(docs)...)) }, doubtful},
		{"gemini", "code --install-extension google.gemini-cli-vscode-ide-companion --force", anything, doubtful},
		{"gemini", "code --install-extension a.b --force", anything, gap},
	} {
		t.Run(test.agent+" "+test.command, func(t *testing.T) {
			for _, live := range []bool{true, false} {
				w := newWorld(t, Config{Live: live}).with(test.agent)
				p := w.agent.fork().exec(strings.Fields(test.command)...)
				test.work(p)
				p.exit(0)
				w.expect(strings.Fields(test.want)...)
			}
		})
	}
}

func TestUnverifiableHelperCoversNoHiddenCommandOrBorrowedName(t *testing.T) {
	const install = "code --force --install-extension anthropic.claude-code"
	eachMode(t, func(w *world) {
		w.run(install, 0)
		borrowed := sensor.Effect{Kind: sensor.Exec, Path: "/tmp/code", Argv: strings.Fields(install)}
		w.agent.fork().do(borrowed).write(project + "/a.go").exit(0)
		w.expect("unreported", "unreported")
	})
}
