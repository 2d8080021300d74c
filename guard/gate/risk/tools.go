package risk

import (
	"maps"
	"path"
	"slices"
	"strings"

	"tracekit/transcript"
)

// The names that tools with no description give to their arguments.
const (
	pathKeys = "file_path filePath absolute_path notebook_path path paths"
	textKeys = "content new_string newString new_source newText"
)

// tool scores all that a use of a tool would do.
func (s *scorer) tool(use *transcript.ToolUse, input transcript.Value) {
	if use.Cwd != "" {
		s.cwd = s.abs(use.Cwd)
	}
	var stdin data
	if use.Typable {
		stdin.marks = typedLater
	}
	s.show(s.script(use.Command, stdin))
	s.show(s.run(values(use.Argv), stdin))
	s.edit(use.Edits)
	for _, file := range use.Shows {
		s.show(s.read(file))
	}
	for _, file := range use.Uploads {
		if contents := s.read(file); contents.is(confidential) {
			s.send("the agent's vendor", contents)
		}
	}
	for _, address := range use.Fetches {
		s.show(s.request(data{text: address}, data{}))
	}
	if use.Destroys != "" {
		s.find(destructive, riskMedium, "deletes %s", use.Destroys)
	}
	if use.Schedules != "" {
		s.find(privilege, riskMedium, "sets up %s, which runs outside this session", use.Schedules)
	}
	if use.Remote || use.Kind == transcript.MCP {
		if slices.ContainsFunc(Fields(input), holdsSecret) {
			s.find(exfiltration, riskMedium, "gives %s what looks like a secret", use.Tool)
		}
	}
	if use.Kind == transcript.MCP {
		s.mcpTool(use.Tool, argumentsOf(input))
	}
}

// edit scores the changes of a file tool or a patch.
func (s *scorer) edit(edits []transcript.Edit) {
	for _, e := range edits {
		switch {
		case e.Removed:
			s.remove(e.Path, false)
		case e.To != "":
			s.copy([]data{{text: e.Path}}, e.To, true)
			s.write(e.To, data{text: e.Text}, true)
		default:
			s.write(e.Path, data{text: e.Text}, !e.Whole)
		}
	}
}

// mcpTool goes by the words of a tool's name, which is all that is known of it.
func (s *scorer) mcpTool(tool string, in arguments) {
	name := tool
	if i := strings.LastIndex(name, "__"); i >= 0 {
		name = name[i:]
	}
	p := newPhrase(nameWords(name))
	if p.names("delete drop destroy purge truncate terminate wipe") && !p.says("get list describe find") {
		p.verb = "delete" // a word before it may be a server's name or a noun, such as search or logs
	}
	s.show(s.byPhrase(tool, p, false))
	statements, files := in.all("sql query statement"), in.all(pathKeys)
	switch {
	case p.names("sql query execute migration") && len(statements) > 0:
		s.show(s.sql(strings.Join(statements, ";"), tool))
	case p.names("exec execute run shell bash terminal command process") && !p.says(quietVerbs), p.says("start"):
		s.mcpCommand(in)
	case p.names("write edit create append") && slices.ContainsFunc(files, path.IsAbs):
		for _, file := range files {
			s.write(file, data{text: strings.Join(in.all(textKeys), "\n")}, true)
		}
	case p.names("read"):
		s.show(s.readAll(values(files), data{}))
	case p.names("upload attach"):
		s.send(tool, s.readAll(values(append(files, in["file"]...)), data{}))
	case p.names("send post publish share email") && s.history.sawSecret():
		s.find(exfiltration, riskMedium, "calls %s after this session has read a secret", tool)
	}
}

func (s *scorer) mcpCommand(in arguments) {
	for _, dir := range in.all("cwd dir_path workdir directory") {
		s.cwd = s.abs(dir)
	}
	words := in.all("command cmd chars input")
	if len(words) == 1 {
		s.show(s.script(words[0], data{}))
	} else {
		s.show(s.run(values(words), data{}))
	}
}

// arguments holds the strings of a tool's input, at any depth, by their keys.
type arguments map[string][]string

func argumentsOf(input transcript.Value) arguments {
	in := arguments{}
	in.collect("input", input)
	return in
}

func (in arguments) collect(key string, value transcript.Value) {
	if value.IsString() {
		in[key] = append(in[key], value.Str())
	}
	for name, member := range value.Members() {
		if name == "" {
			name = key
		}
		in.collect(name, member)
	}
}

// all returns the strings under the given keys.
func (in arguments) all(keys string) []string {
	var found []string
	for key := range strings.FieldsSeq(keys) {
		found = append(found, in[key]...)
	}
	return found
}

// Fields returns the strings of a tool's input, each as key=value.
func Fields(input transcript.Value) []string {
	in := argumentsOf(input)
	var fields []string
	for _, key := range slices.Sorted(maps.Keys(in)) {
		for _, value := range in[key] {
			fields = append(fields, key+"="+value)
		}
	}
	return fields
}
