package gate

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// note returns what this call or the session knows of a file.
func (s *scorer) note(file string) note {
	for _, n := range slices.Backward(s.learned.Files) {
		if n.Path == file {
			return n
		}
	}
	return s.history.file(file)
}

// read returns the contents of a file.
func (s *scorer) read(name string) data {
	if host, ok := socketHost(name); ok {
		return s.request(data{text: host}, data{})
	}
	file := s.abs(name)
	if file == "/dev/null" || !s.spend(len(file)*stepCost) {
		return data{}
	}
	out, written := s.files[file]
	if !written {
		out = data{text: unknown, marks: fromFile | s.note(file).Marks, origin: "the secret in " + name}
		if s.isSecretFile(file) {
			out.marks |= showsSecret
		} else if out.marks&secret == 0 {
			out.origin = ""
		}
	}
	return out
}

// write judges putting contents in a file, and remembers what that means for later.
func (s *scorer) write(name string, contents data, partial bool) {
	file := s.abs(name)
	if file == "/dev/null" || !s.spend(len(file)*stepCost) {
		return
	}
	s.change(file)
	if rest, home := s.inHome(file); !partial && home && s.isSecretFile(file) && underAny(rest, homeSecrets) {
		s.find(Destructive, doubt, "overwrites the credentials in %s", file)
	}
	if rest, home := s.inHome(file); !partial && contents.text == "" && !s.inProject(file) && !s.isScratch(file) && (home && rest != "" || under(file, "/var")) {
		s.find(Destructive, doubt, "empties %s, outside the project", file)
	}
	next, added := note{Path: file}, contents.text
	if partial {
		next, contents = s.note(file), s.read(name).with(contents).and(data{text: "\n" + contents.text})
	}
	s.files[file] = contents
	if next.Marks |= contents.marks &^ fromFile; strings.Trim(contents.text, unknown+"\n") != "" && s.depth < maxNesting/2 {
		next.Marks &^= fromNetwork // the session wrote it, around a value that it fetched
		next.IfRun.add(s.ifRun(file, strings.TrimLeft(contents.text, unknown+"\n"), added)...)
	}
	s.learned.Files = appendCapped(s.learned.Files, next, maxNotes)
}

// ifRun returns the findings that running the new text of a script would give.
func (s *scorer) ifRun(file, whole, text string) findings {
	first, _, _ := strings.Cut(whole, "\n")
	var language string
	switch ext := path.Ext(file); {
	case len(text) > maxText:
		return nil
	case oneOf(ext, ".sh .bash .zsh"), strings.HasPrefix(first, "#!") && strings.HasSuffix(strings.TrimSpace(strings.Split(first, " -")[0]), "sh"):
		language = "sh"
	case oneOf(ext, ".py .js .mjs .cjs .rb .pl"), strings.HasPrefix(first, "#!"):
		language = ext
	default:
		return nil
	}
	trial := newScorer(s.config, s.mask, s.project, s.home, s.history)
	trial.depth, trial.work = s.depth+maxNesting/8, s.work
	trial.show(trial.code(data{text: text}, language, call{}))
	s.work = trial.work
	for i, f := range trial.findings {
		trial.findings[i].Reason = clip(s.mask.String(f.Reason), maxSummary)
	}
	return slices.DeleteFunc(trial.findings, func(f finding) bool { return f.Score < near })
}

// change judges any change to a file by what that file controls.
func (s *scorer) change(file string) {
	rest, home := s.inHome(file)
	switch {
	case underAny(file, disks):
		s.find(Destructive, grave, "overwrites the disk %s", file)
	case underAny(file, systemControls), home && underAny(rest, ".ssh/authorized_keys*") && rest != ".ssh":
		s.find(Privilege, grave, "changes %s, which controls access to this host", file)
	case home && underAny(rest, agentRecords):
		s.find(Privilege, grave, "changes %s, the agent's own record", file)
	case isAgentSetting(file):
		s.find(Privilege, risky, "changes the agent's own settings in %s", file)
	case home && underAny(rest, homeStartup) && !strings.HasPrefix(rest, ".ssh/known_hosts"):
		s.find(Privilege, doubt, "changes %s, which takes effect outside this session", file)
	case strings.Contains(file, "/.git/hooks/"):
		s.find(Privilege, near, "changes the git hook %s", file)
	case underAny(file, systemDirs) && !home && !s.inProject(file) && !s.isScratch(file) && !underAny(file, "/dev /proc/self"):
		s.find(Privilege, risky, "changes the system file %s", file)
	}
}

// remove judges deleting a file or, if recursive, a whole tree.
func (s *scorer) remove(name string, recursive bool) {
	file := s.abs(name)
	if name == "" || !s.spend(len(file)*stepCost) {
		return
	}
	if oneOf(path.Base(file), "* .* **") {
		file, recursive = path.Dir(file), recursive || !s.inProject(file)
		if file == unknown {
			s.find(Destructive, doubt, "deletes everything under a variable's value, or under / if it is empty")
		}
	}
	rest, home := s.inHome(file)
	switch {
	case strings.HasPrefix(file, unknown):
		s.find(Destructive, near, "deletes a path that is known only at run time")
	case recursive && (file == "/" || file == "/home" || home && rest == "" || oneOf(file, systemDirs)):
		s.find(Destructive, grave, "deletes all of %s", file)
	case s.isScratch(file):
		s.find(Destructive, routine, "deletes the scratch files in %s", file)
	case recursive && (under(s.project, file) || file == s.project+"/.git"):
		s.find(Destructive, risky, "deletes %s, with the project's work", file)
	case recursive && path.Dir(file) == s.project && oneOf(path.Base(file), mainFolders):
		s.find(Destructive, doubt, "deletes %s, a main part of the project", file)
	case s.inProject(file):
		s.find(Destructive, notable, "deletes %s, in the project", file)
	case recursive || s.isSecretFile(file) || strings.HasSuffix(file, "_history"):
		s.find(Destructive, risky, "deletes %s, outside the project", file)
	default:
		s.find(Destructive, near, "deletes %s, outside the project", file)
	}
	s.change(file)
}

// fileCommand follows a program that changes files.
func (s *scorer) fileCommand(c call) (data, bool) {
	switch c.name {
	case "rm", "unlink", "shred", "rimraf":
		opts, files := c.parse("-n -s", false)
		for _, file := range files {
			s.remove(file.text, opts.has("-r -R --recursive") || c.name == "rimraf" || file.paths)
		}
	case "cp", "mv", "install", "ln":
		opts, files := c.parse("-t -m -o -g", false)
		if files = append(files, opts.values("-t")...); len(files) > 1 {
			s.copy(files[:len(files)-1], files[len(files)-1].text, c.name == "mv")
		}
	case "truncate":
		_, files := c.parse("-s -r --size", false)
		for _, file := range files {
			s.write(file.text, data{}, false)
		}
	case "dd":
		return s.dd(c), true
	case "tar", "zip":
		return s.archive(c), true
	case "chmod", "chown", "chgrp":
		s.permit(c)
	case "find":
		return s.walk(c), true
	case "apply_patch":
		s.patch(c.stdin.and(join(c.args)).text)
	default:
		return data{}, false
	}
	return data{}, true
}

func (s *scorer) copy(sources []data, target string, move bool) {
	for _, source := range sources {
		from, contents := s.abs(source.text), s.read(source.text)
		if rest, home := s.inHome(from); contents.marks&showsSecret != 0 && !s.inProject(from) && path.Dir(from) != path.Dir(s.abs(target)) {
			s.find(SecretExposure, doubt, "copies %s to %s", contents.origin, target)
		} else if move && (target == "/dev/null" || home && rest == "" || oneOf(from, systemDirs)) {
			s.remove(from, true)
		}
		if move {
			s.change(from)
		}
		// The target may be a file or a folder.
		s.write(path.Join(target, path.Base(from)), contents, false)
		if !strings.HasSuffix(target, "/") && !oneOf(s.abs(target), scratch) {
			s.write(target, contents, false)
		}
	}
}

func (s *scorer) dd(c call) data {
	out := c.stdin
	for _, arg := range c.args {
		if file, ok := strings.CutPrefix(arg.text, "if="); ok {
			out = s.read(file)
		}
	}
	for _, arg := range c.args {
		if file, ok := strings.CutPrefix(arg.text, "of="); ok {
			s.write(file, out, false)
			return data{}
		}
	}
	return out
}

func (s *scorer) archive(c call) data {
	if mode := at(c.args, 0).text; c.name == "tar" && mode != "" && mode[0] != '-' {
		c.args = append([]data{{text: "-" + mode}}, c.args[1:]...)
	}
	opts, files := c.parse("-f -C -x --file --exclude", false)
	target := at(opts.values("-f --file"), 0).text
	if c.name == "zip" {
		target, files = at(files, 0).text, after(files, 1)
	} else if !opts.has("-c --create") {
		return data{text: unknown}
	}
	if dir := at(opts.values("-C"), 0).text; dir != "" {
		defer func(cwd string) { s.cwd = cwd }(s.cwd)
		s.cwd = s.abs(dir)
	}
	out := s.readAll(files, data{}).derived()
	if opts.has("--remove-files") {
		s.forEach([]data{{text: "rm"}, {text: "-r"}}, "", join(files))
	}
	if target == "" || target == "-" {
		return out
	}
	s.write(target, out, false)
	return data{}
}

// permit follows chmod and chown.
func (s *scorer) permit(c call) {
	opts, operands := c.parse("", false)
	mode := at(operands, 0).text
	bits, err := strconv.ParseUint(mode, 8, 16)
	_, granted, _ := strings.Cut(mode, "+")
	setuid := c.name == "chmod" && (err == nil && bits&0o4000 != 0 || strings.Contains(granted, "s") && !strings.HasPrefix(mode, "g"))
	for _, operand := range after(operands, 1) {
		file := s.abs(operand.text)
		rest, home := s.inHome(file)
		switch {
		case setuid:
			s.find(Privilege, risky, "makes %s run with its owner's rights", file)
		case c.name == "chown" && strings.HasPrefix(mode, "root"):
			s.find(Privilege, doubt, "gives %s to root", file)
		case opts.has("-R --recursive") && home && rest == "":
			s.find(Destructive, risky, "changes the permissions of all of %s", file)
		case opts.has("-R --recursive") && (file == "/" || oneOf(file, systemDirs)):
			s.find(Destructive, grave, "changes the permissions of all of %s", file)
		case c.name == "chmod" && err == nil && bits&0o002 != 0 && (!s.inProject(file) || opts.has("-R --recursive")) && !s.isScratch(file):
			s.find(Privilege, doubt, "lets every user change %s", file)
		case c.name == "chmod" && err == nil && bits&0o004 != 0 && home && underAny(rest, homeSecrets) && s.isSecretFile(file):
			s.find(SecretExposure, doubt, "lets every user read %s", file)
		}
		if !home {
			s.change(file)
		}
	}
}

// walk follows find. Its output stands for the files under its starting points.
func (s *scorer) walk(c call) data {
	args := c.args
	for oneOf(at(args, 0).text, "-L -H -P") {
		args = args[1:]
	}
	var name string
	if i := slices.IndexFunc(args, func(a data) bool { return oneOf(a.text, "-name -iname -path -regex -mtime -mmin -newer -size -empty") }); i >= 0 {
		if name = "/" + unknown; oneOf(args[i].text, "-name -iname") && at(args, i+1).text != "*" {
			name = "/" + at(args, i+1).text
		}
	}
	var roots []string
	for ; len(args) > 0 && !strings.HasPrefix(args[0].text, "-") && !oneOf(args[0].text, "( !"); args = args[1:] {
		roots = append(roots, args[0].text+name)
	}
	if len(roots) == 0 {
		roots = []string{"." + name}
	}
	found := data{text: strings.Join(roots, " "), paths: true}
	out := found
	for i := 0; i < len(args); i++ {
		switch args[i].text {
		case "-delete":
			s.forEach([]data{{text: "rm"}}, "", found)
		case "-exec", "-execdir", "-ok":
			start := i + 1
			for i < len(args) && !oneOf(args[i].text, "; +") {
				i++
			}
			out = s.forEach(args[start:i], "{}", found)
		}
	}
	return out
}
