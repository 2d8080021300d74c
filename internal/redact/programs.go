package redact

import "strings"

// A role is what a program is known to do with its operands. Nothing is known of most.
type role uint8

const (
	unknown    role = iota
	looks           // they are patterns, files or messages, whatever they say
	manages         // they name packages, services and the like, and "run" or "exec" is followed by a program
	hosts           // the same, but a container or a host comes before that program
	wraps           // the first is another program
	shell           // the same, and it runs the shell script that follows -c or comes on its input
	interprets      // the first is a program, in a language other than the shell's
)

var roles = func() map[string]role {
	all := map[string]role{}
	for r, names := range map[role]string{
		looks: `grep egrep ugrep rg ag git find fd ls tree cd pushd sed awk jq yq cat head tail less wc sort uniq cut tr
			diff cmp nl stat file du df mkdir rmdir cp mv rm ln touch chmod chown chgrp tar tee source for case test [ [[
			which type man whereis ps pgrep pkill kill killall pidof lsof id getent ping dig host nslookup unset dirname
			basename readlink realpath cc gcc g++ c++ clang clang++ cc1 cc1plus as ld collect2 ar rustc compile link asm
			vet cgo gofmt true false pwd sleep exit done fi shopt setopt trap alias unalias`,
		manages: `go cargo npm pnpm yarn bun deno pip pip3 pipx uv poetry conda gem bundle composer brew apt apt-get dpkg
			dnf yum apk pacman nix mise asdf make just gh systemctl journalctl service helm tmux modprobe pytest set`,
		hosts: `docker podman nerdctl docker-compose kubectl oc ssh`,
		wraps: `sudo doas env time timeout nice nohup setsid xargs exec command npx bunx uvx strace if then elif else while
			until do ! { ran`,
		shell:      `sh bash zsh dash su runuser eval watch`,
		interprets: `python python3 node tsx ruby perl php`,
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = r
		}
	}
	return all
}()

// roleOf takes a program's name.
func roleOf(name string) role { return roles[name] }

// isShellScript reports whether a shell runs words[i].
func isShellScript(words []word, i int) bool {
	if !isScript(words, i) {
		return false
	}
	start, _ := commandAround(words, i)
	return runsShell(words[start:i])
}

func runsShell(command []word) bool {
	for i := range command {
		if name := command[i].program; name == "ssh" || roleOf(name) == shell {
			return true
		}
	}
	return false
}
