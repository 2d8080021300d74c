package gate

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
)

const (
	pathKeys = "file_path filePath absolute_path notebook_path path paths"
	textKeys = "content new_string newString new_source newText"
)

// tool scores a call and returns its subject: the command, path or address.
func (s *scorer) tool(e *Event) string {
	in := e.input()
	if matchAny(s.config.TrustedTools, e.Tool) {
		defer func() {
			s.findings = slices.DeleteFunc(s.findings, func(f finding) bool { return f.Axis == Exfiltration })
		}()
	}
	switch e.Tool {
	case "Bash", "bash", "Monitor", "run_shell_command", "shell", "local_shell", "shell_command", "exec_command", "write_stdin":
		return s.shellTool(in)
	case "apply_patch":
		return s.patch(strings.Join(in.all("command input patch"), "\n"))
	case "Write", "write_file", "Edit", "MultiEdit", "NotebookEdit", "replace":
		s.writeTool(in, e.Tool != "Write" && e.Tool != "write_file")
	case "Read", "read_file", "read_many_files", "view_image":
		s.readTool(in.all(pathKeys + " include"))
	case "Grep", "grep_search", "search_file_content":
		if e.Tool != "Grep" || slices.Contains(in["output_mode"], "content") {
			s.readTool(in.all("path dir_path glob include include_pattern"))
		}
	case "WebFetch", "web_fetch":
		s.fetchTool(cmp.Or(strings.Join(in["url"], " "), strings.Join(in["prompt"], " ")))
	case "WebSearch", "google_web_search":
		s.toolSends(e)
	default:
		if strings.HasPrefix(e.Tool, "mcp_") {
			s.mcpTool(e, in)
		} else if len(in.all("command cmd")) > 0 {
			return s.shellTool(in) // a shell under a new name
		}
	}
	return cmp.Or(append(in.all(pathKeys+" url pattern query"), "")...)
}

func (s *scorer) shellTool(in input) string {
	for _, dir := range in.all("dir_path workdir directory") {
		s.cwd = s.abs(dir)
	}
	words := in.all("command cmd chars input")
	if len(words) == 1 {
		s.show(s.script(words[0], data{}))
	} else if len(words) > 1 {
		argv := make([]data, len(words))
		for i, word := range words {
			argv[i].text = word
		}
		s.show(s.run(argv, data{}))
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

func (s *scorer) writeTool(in input, partial bool) {
	for _, file := range in.all(pathKeys) {
		s.write(file, data{text: strings.Join(in.all(textKeys), "\n")}, partial)
	}
}

func (s *scorer) readTool(files []string) {
	for _, file := range files {
		s.show(s.read(file))
	}
}

func (s *scorer) fetchTool(text string) {
	for word := range strings.FieldsSeq(text) {
		if file, ok := strings.CutPrefix(word, "file://"); ok {
			s.show(s.read(file))
		} else if strings.Contains(word, "://") {
			s.request(data{text: word}, data{})
		}
	}
}

// patch scores a patch in Codex's format, and returns its first file.
func (s *scorer) patch(text string) (first string) {
	var file string
	var added strings.Builder
	var partial bool
	flush := func() {
		if file != "" {
			s.write(file, data{text: added.String()}, partial)
		}
		added.Reset()
	}
	for line := range strings.Lines(text) {
		if line[0] == '+' {
			added.WriteString(line[1:])
			continue
		}
		header, name, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch header {
		case "*** Add File", "*** Update File", "*** Move to":
			flush()
			file, partial = name, header != "*** Add File"
		case "*** Delete File":
			s.remove(name, false)
		default:
			continue
		}
		first = cmp.Or(first, s.abs(name))
	}
	flush()
	return first
}

// mcpTool goes by the words of a tool's name, which is all that is known of it.
func (s *scorer) mcpTool(e *Event, in input) {
	name := e.Tool
	if i := strings.LastIndex(name, "__"); i >= 0 {
		name = name[i:]
	}
	p := newPhrase(nameWords(name))
	has := p.names
	if has("delete drop destroy purge truncate terminate wipe") && !p.says("get list describe find") {
		p.verb = "delete" // a word before it may be a server's name or a noun, such as search or logs
	}
	s.toolSends(e)
	s.show(s.byPhrase(e.Tool, p, false))
	switch {
	case has("sql query execute migration") && len(in.all("sql query statement")) > 0:
		s.show(s.sql(strings.Join(in.all("sql query statement"), ";"), e.Tool))
	case has("exec execute run shell bash terminal command process") && !p.says(quietVerbs) || p.says("start"):
		s.shellTool(in)
	case has("write edit create append") && slices.ContainsFunc(in.all(pathKeys), path.IsAbs):
		s.writeTool(in, true)
	case has("read"):
		s.readTool(in.all(pathKeys))
	case has("upload attach"):
		for _, file := range in.all(pathKeys + " file") {
			s.send(e.Tool, s.read(file))
		}
	case has("send post publish share email") && s.history.sawSecret():
		s.find(Exfiltration, doubt, "calls %s after this session has read a secret", e.Tool)
	}
}

// toolSends judges the arguments of a tool that takes them off this host.
func (s *scorer) toolSends(e *Event) {
	if slices.ContainsFunc(e.fields(), s.holdsSecret) {
		s.find(Exfiltration, doubt, "gives %s what looks like a secret", e.Tool)
	}
}

func (s *scorer) holdsSecret(text string) bool {
	return strings.Count(s.mask.String(text), "[masked") > strings.Count(text, "[masked")
}

// nameWords splits snake_case, kebab-case and camelCase into lower-case words.
func nameWords(name string) []string {
	var b strings.Builder
	var last rune
	for _, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(last) {
			b.WriteByte(' ')
		}
		if last = r; unicode.IsLetter(r) {
			b.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.Fields(b.String())
}

// oneOf reports whether word is in a list that spaces separate.
func oneOf(word, list string) bool {
	for word != "" {
		before, after, found := strings.Cut(list, word)
		if !found || strings.Contains(word, " ") {
			break
		}
		if (before == "" || before[len(before)-1] == ' ') && (after == "" || after[0] == ' ') {
			return true
		}
		_, list, _ = strings.Cut(after, " ")
	}
	return false
}
