package risk

import (
	"cmp"
	"slices"
	"strings"
)

// called judges one call of a function.
func (p *program) called(before []token, name string, rest []token) {
	var receiver string
	if before[3].text == "." {
		receiver = before[2].text
	}
	// Most calls are of no interest, so their arguments are read on demand.
	args := func() []data {
		args := p.arguments(rest)
		// The methods of a path object act on that path.
		if oneOf(name, "read_text read_bytes write_text write_bytes") || name == "unlink" && len(args) == 0 {
			file := p.names[receiver]
			if receiver == ")" {
				file = p.path
			}
			return []data{{text: cmp.Or(file, unknown)}}
		}
		return args
	}
	first := func() string { return at(args(), 0).text }
	names := func(list string) bool {
		return slices.ContainsFunc(rest, func(t token) bool { return !t.quoted && oneOf(t.text, list) })
	}
	if (name == "exec" || name == "eval") && names("urlopen requests fetch") {
		p.runsCode(data{marks: fromNetwork})
	}
	switch name {
	case "rmtree", "rmSync", "rmdirSync", "rm", "rm_rf", "rm_r", "remove_tree", "removedirs":
		p.remove(first(), true)
	case "remove", "unlink", "unlinkSync":
		p.removed = receiver
		if name != "remove" || receiver == "" || oneOf(receiver, "os fs Deno )") {
			p.remove(first(), false)
		}
	case "chmod", "chmodSync":
		if i := slices.IndexFunc(rest, func(t token) bool { return strings.HasPrefix(t.text, "0o") }); i >= 0 {
			p.permit(call{name: "chmod", args: []data{{text: rest[i].text[2:]}, {text: first()}}})
		}
	case "copy", "copy2", "copyfile", "copytree", "copyFileSync", "move":
		if len(args()) > 1 {
			p.copy(args()[:1], args()[1].text, name == "move")
		}
	case "upload_file", "put_object", "sendmail", "send_message", "storbinary":
		p.hosts, p.posts = append(p.hosts, "a remote service"), true
		if name == "upload_file" {
			p.held = p.held.with(p.read(first()))
		}
	case "delete_bucket", "delete_table", "delete_db_instance", "terminate_instances":
		p.find(destructive, riskMedium, "calls %s, which deletes stored data", name)
	case "execute", "executescript", "query":
		if !p.inMemory {
			p.sql(first(), "a script")
		}
	case "setuid":
		p.find(privilege, riskHigh, "changes its user")
	case "grantRolesToUser":
		p.find(privilege, riskMedium, "grants database rights")
	case "dropDatabase", "drop_all", "drop_database", "flushall", "drop", "deleteMany", "delete_many":
		// With arguments, drop is a table's method and deleteMany has a filter.
		if len(rest) > 1 && rest[1].text == ")" || len(rest) > 2 && rest[1].text == "{" && rest[2].text == "}" {
			p.find(destructive, riskMedium, "empties a database")
		}
	case "system", "popen", "Popen", "run", "call", "check_call", "check_output", "exec", "execSync", "spawn",
		"spawnSync", "shell_exec":
		if receiver == "/" { // a regular expression
			break
		}
		if !slices.ContainsFunc(after(args(), 1), func(d data) bool { return d.text != unknown }) {
			p.held = p.held.with(p.script(first(), data{}))
		} else {
			p.held = p.held.with(p.run(args(), data{}))
		}
	case "open", "read_text", "read_bytes", "createReadStream", "read", "readFile", "readFileSync", "file_get_contents":
		if strings.Contains(first(), "://") {
			p.hosts = append(p.hosts, hostOf(first()))
		} else if oneOf(at(args(), 1).text, "w a wb ab w+ a+") {
			p.write(first(), anything, true)
		} else if first() != "" && first() != unknown {
			p.held = p.held.with(p.read(first()))
		}
	case "writeFile", "writeFileSync", "appendFile", "appendFileSync", "write_text", "write_bytes",
		"file_put_contents":
		p.write(first(), anything, true)
	case "post", "put", "get", "urlopen", "Request", "request", "fetch", "connect", "create_connection":
		connects := strings.Contains(name, "connect") && p.sockets && first() != "" && first() != unknown
		if connects || strings.Contains(first(), "://") {
			p.hosts = append(p.hosts, hostOf(first()))
		}
		if oneOf(name, "get urlopen fetch") { // the request is over when the call returns
			rest = inBrackets(rest)
		}
		givenBody := names("data body") || oneOf(name, "urlopen fetch") && len(args()) > 1
		p.posts = p.posts || name == "post" || name == "put" || givenBody
	case "socket", "Socket":
		p.sockets = true
	case "dup2":
		p.duplicates = true
	case "delete":
		if before[0].text == "all" {
			p.find(destructive, riskMedium, "empties a table")
		}
	case "dotenv_values":
		p.held = p.held.with(p.read(".env"))
	case "log":
		p.prints = true
	}
}
