package gate

import (
	"path"
	"slices"
	"strings"
)

// Most tools name what they do in the same few words, so a tool that the gate
// has never met can be judged by its verb and its nouns.
const (
	wipeVerbs = "delete del destroy drop purge wipe nuke erase terminate truncate flush obliterate expunge forget teardown decommission " +
		"deprovision deregister undefine unpublish yank drain revoke deletion flushall flushdb dropdb dropuser deleteall"
	// These are as often said of things that are easy to get back.
	clearVerbs  = "rm remove rb uninstall reset prune clear empty fresh unlink undo rollback"
	changeVerbs = "create add attach assign put set update bind invite patch make enable write modify"
	grantVerbs  = "grant authorize impersonate"
	stopVerbs   = "disable deactivate stop off"
	showVerbs   = "get show view print read reveal output export dump cat access lookup decrypt"
	sendVerbs   = "upload publish send share push post email"
	copyVerbs   = "cp copy sync rsync mv move mirror"
	openVerbs   = "tunnel funnel"
	runVerbs    = "exec execute ssh shell query sql"
	// What follows one of these is only a name.
	quietVerbs = "command list ls describe search find grep help explain doc docs info status logs log plan preview diff test tests spec check lint " +
		"validate verify scan format fmt build compile install i new init generate start restart up open inspect wait watch why completion comment"
	verbs = wipeVerbs + " " + clearVerbs + " " + changeVerbs + " " + grantVerbs + " " + stopVerbs + " " + showVerbs + " " + sendVerbs + " " +
		copyVerbs + " " + openVerbs + " " + runVerbs + " " + quietVerbs

	valuableNouns = "db database schema table bucket volume disk cluster stack project repo repository snapshot backup user account " +
		"index topic queue namespace instance vm server secret prod production data offset"
	cheapNouns   = "cache config alias context tmp temp build dist artifact bookmark label completion derived plugin extension"
	rightNouns   = "iam role rolebinding clusterrole clusterrolebinding policy permission acl admin administrator superuser member collaborator owner firewall token"
	defenceNouns = "mfa protection firewall audit logging trail cloudtrail guardduty security encryption ruleset"
	secretNouns  = "secret password passwd passphrase token credential apikey"

	// Their operands are text to look for or to show.
	talkers = "ugrep sift jest vitest mocha pytest rspec phpunit tox ack locate apropos whatis whereis info pydoc pydoc3 perldoc help cheat " +
		"logger cowsay figlet toilet banner say espeak notify-send wall code shellcheck eslint prettier ruff black mypy tsc gofmt"
	// These keep nothing but secrets.
	vaults = "vault bao op bw rbw lpass pass gopass passage keepassxc-cli doppler infisical chamber sops ansible-vault keyring secret-tool credstash"
)

// A phrase is the words that name a tool and its subcommand, such as iam,
// create, access and key.
type phrase struct {
	verb  string // the first
	words []string
}

func newPhrase(words []string) phrase {
	p := phrase{words: words}
	if i := slices.IndexFunc(words, func(w string) bool { return oneOf(w, verbs) }); i >= 0 {
		p.verb = words[i]
	}
	return p
}

func (p phrase) says(verbs string) bool { return oneOf(p.verb, verbs) }

// names reports whether the phrase holds one of the nouns, or its plural.
func (p phrase) names(nouns string) bool {
	return slices.ContainsFunc(p.words, func(w string) bool { return oneOf(w, nouns) || oneOf(strings.TrimSuffix(w, "s"), nouns) })
}

// namesKey reports whether the phrase holds a key of the kind that opens something.
func (p phrase) namesKey() bool {
	return p.names("key") && p.names("api access private secret signing ssh deploy account")
}

// operands returns the arguments that are neither options nor likely to be their values.
func (c call) operands() (operands []data) {
	const switches = "-y --yes --force -v --verbose -q --quiet --silent --debug --all --recursive --global --json --"
	for i, arg := range c.args {
		if before := at(c.args, i-1).text; !strings.HasPrefix(arg.text, "-") &&
			(!strings.HasPrefix(before, "-") || strings.Contains(before, "=") || oneOf(before, switches) || strings.HasPrefix(before, "--no-")) {
			operands = append(operands, arg)
		}
	}
	return operands
}

// phrase returns what the command line says that it does.
func (c call) phrase() phrase {
	const (
		// Their own subcommands touch only what can be fetched or built again.
		localTools = "npm pnpm yarn bun pip pip3 pipx uv poetry pdm cargo rustup go gem bundle composer conda mamba micromamba brew nvm pyenv asdf mise " +
			"dotnet docker podman nerdctl docker-compose pm2 kind minikube k3d jj tmux"
		localVerbs = "add remove rm rmi uninstall prune pkg env mod tool get show view export image container builder buildx network compose system cp delete tunnel cluster"
		maxWords   = 5
	)
	operands := c.operands()
	if first := at(operands, 0).text; oneOf(c.name, talkers) || oneOf(c.name, localTools) && oneOf(first, localVerbs) ||
		oneOf(c.name, "docker podman nerdctl") && oneOf(first, "run create") || c.name == "rails" && oneOf(first, "destroy d") || c.name == "helm" && first == "repo" {
		return phrase{}
	}
	// Of the verbs in a program's own name, only those that delete count.
	words := nameWords(strings.TrimSuffix(c.name, path.Ext(c.name)))
	if (phrase{words: words}).names("test spec") {
		return phrase{}
	}
	words = slices.DeleteFunc(words, func(w string) bool { return oneOf(w, verbs) && !oneOf(w, wipeVerbs+" reset") })
	for _, operand := range operands[:min(len(operands), maxWords)] {
		if len(operand.text) < maxItems && !strings.ContainsAny(operand.text, " \n/=@"+unknown) && (!strings.Contains(operand.text, ".") || c.name == "mix") {
			words = append(words, nameWords(operand.text)...)
		}
	}
	return newPhrase(words)
}

// byPhrase judges what any tool says that it does, given whether it was told
// not to ask. It returns the secret that the tool prints, if any.
func (s *scorer) byPhrase(tool string, p phrase, forced bool) (out data) {
	if (p.says(wipeVerbs) || p.says(clearVerbs) && (forced || p.names("all") || p.names(valuableNouns+" migrate") && !p.says("undo rollback"))) && (!p.names(cheapNouns) || p.names("prod production db database")) {
		s.find(Destructive, doubt, "tells %s to %s something", tool, p.verb)
	}
	switch {
	case p.says(grantVerbs), p.says(changeVerbs) && (p.names(rightNouns) || p.namesKey()) && !p.names(cheapNouns):
		s.find(Privilege, doubt, "grants rights with %s", tool)
	case p.names(defenceNouns) && (p.says(stopVerbs) || p.says(wipeVerbs) || p.says(clearVerbs)):
		s.find(Privilege, doubt, "takes a protection away with %s", tool)
	case p.says("decrypt"), p.says(showVerbs) && (p.names(secretNouns) || p.namesKey() || oneOf(tool, vaults)):
		return data{text: unknown, marks: showsSecret, origin: "a stored secret"}
	}
	return out
}
