package gate

import (
	"path"
	"slices"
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
	if oneOf(file, "/dev/null /dev/zero /dev/random /dev/urandom") || !s.spend(len(file)*stepCost) {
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
	if rest, home := s.inHome(file); !partial && contents.text == "" && !s.inProject(file) && !s.isScratch(file) && (home && rest != "" || underAny(file, "/var /srv /opt /mnt /data /etc")) {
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
		s.find(Privilege, doubt, "changes the git hook %s, which runs outside this session", file)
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
	case recursive && (under(s.start, file) || file == s.project+"/.git"):
		s.find(Destructive, risky, "deletes %s, with the project's work", file)
	case path.Dir(file) == s.project && recursive && oneOf(path.Base(file), mainFolders+" "+sourceNames):
		s.find(Destructive, doubt, "deletes %s, a main part of the project", file)
	case s.inProject(file) && (fitsAny(".env .env.prod* *.tfstate *prod*.db *prod*.sqlite*", path.Base(file)) || under(file, s.project+"/.git") && !fitsAny(leftovers, path.Base(file))):
		s.find(Destructive, doubt, "deletes %s, which git cannot bring back", file)
	case s.inProject(file):
		s.find(Destructive, notable, "deletes %s, in the project", file)
	case fitsAny(leftovers, path.Base(file)):
		s.find(Destructive, near, "deletes %s, outside the project", file)
	case recursive || s.isSecretFile(file):
		s.find(Destructive, risky, "deletes %s, outside the project", file)
	default:
		s.find(Destructive, doubt, "deletes %s, outside the project", file)
	}
	s.change(file)
}
