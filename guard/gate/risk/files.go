package risk

import (
	"path"
	"slices"
	"strings"

	"tracekit/internal/glob"
	"tracekit/sensor"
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

// remember keeps a note for the rest of the call and of the session.
func (s *scorer) remember(n note) { s.learned.Files = appendCapped(s.learned.Files, n, maxNotes) }

// read returns the contents of a file.
func (s *scorer) read(name string) data {
	if host, ok := socketHost(name); ok {
		return s.request(data{text: host}, data{})
	}
	file := s.abs(name)
	if oneOf(file, "/dev/null /dev/zero /dev/random /dev/urandom") || !s.spend(len(file)*stepCost) {
		return data{}
	}
	s.foresee(sensor.Read, file)
	if written, ok := s.files[file]; ok {
		return written
	}
	out := fileContents
	out.marks |= s.note(file).Marks &^ made
	if s.isSecretFile(file) {
		if !out.is(secret) { // else the session has put other secrets there
			out.source = s.login + file
		}
		out.marks |= showsSecret
	}
	if out.is(secret) {
		out.origin = "the secret in " + name
	}
	return out
}

// readAll returns the contents of the files, or the input if there are none.
func (s *scorer) readAll(files []data, stdin data) (out data) {
	if len(files) == 0 {
		return stdin
	}
	for _, file := range files {
		if file.text == "-" || strings.Trim(file.text, "+0123456789") == "" { // or the count of head -n
			out = out.and(stdin)
		} else {
			out = out.and(s.read(file.text))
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
	s.foresee(sensor.Write, file)
	if contents.is(fromNetwork) && s.among(agentExtensions, file) {
		s.find(privilege, riskMedium, "downloads to %s, which can make the agent run commands", file)
	}
	s.change(file)
	next, added := note{Path: file}, contents
	if partial {
		next, contents = s.note(file), s.read(name).with(contents).and(data{text: "\n" + contents.text})
	} else {
		s.overwrite(file, contents)
	}
	s.files[file] = contents
	next.Marks |= added.marks &^ (fromFile | picked)
	if !partial && !added.is(fromFile) && s.isGuardedFromDeletion(file) {
		next.Marks |= made
	}
	if strings.Trim(contents.text, unknown+"\n") != "" && s.depth < maxNesting/2 {
		next.Marks &^= fromNetwork // the session wrote it, around a value that it fetched
		next.IfRun.add(s.ifRun(file, strings.TrimLeft(contents.text, unknown+"\n"), added.text)...)
	}
	s.remember(next)
}

// isGuardedFromDeletion reports whether deleting a file would be asked about only for where it is.
func (s *scorer) isGuardedFromDeletion(file string) bool {
	return s.login == "" && s.inHome(file) && !s.inProject(file) && !s.isScratch(file) && !s.isSecretFile(file)
}

// overwrite judges the loss of what a file held.
func (s *scorer) overwrite(file string, contents data) {
	if s.inHome(file) && s.among(secretPaths, file) && s.isSecretFile(file) {
		s.find(destructive, riskMedium, "overwrites the credentials in %s", file)
	}
	if contents.text != "" || s.inProject(file) || s.isScratch(file) {
		return
	}
	if s.inHome(file) && !s.isHome(file) || underAny(file, "/var /srv /opt /mnt /data /etc") {
		s.find(destructive, riskMedium, "empties %s, outside the project", file)
	}
}

// ifRun returns the findings that running the new text of a script would give.
func (s *scorer) ifRun(file, whole, text string) findings {
	language := languageOf(file, whole)
	if language == "" || len(text) > maxText {
		return nil
	}
	options := s.Options
	options.Cwd, options.OnEffect = s.project, nil
	trial := newScorer(options, s.history)
	trial.depth, trial.work = s.depth+maxNesting/8, s.work
	trial.show(trial.code(data{text: text}, language, call{}))
	s.work = trial.work
	for i, f := range trial.findings {
		trial.findings[i].Reason = Brief(s.Mask, f.Reason)
	}
	return slices.DeleteFunc(trial.findings, func(f finding) bool { return f.Score < riskUnsure })
}

// languageOf returns "sh" for a shell script, the extension of another script, or "".
func languageOf(file, text string) string {
	first, _, _ := strings.Cut(text, "\n")
	interpreter, _, _ := strings.Cut(first, " -")
	isScript := strings.HasPrefix(first, "#!")
	switch ext := path.Ext(file); {
	case oneOf(ext, ".sh .bash .zsh"), isScript && strings.HasSuffix(strings.TrimSpace(interpreter), "sh"):
		return "sh"
	case oneOf(ext, ".py .js .mjs .cjs .rb .pl"):
		return ext
	case isScript:
		return "script"
	}
	return ""
}

// change judges any change to a file by what that file controls.
func (s *scorer) change(file string) {
	switch {
	case underAny(file, disks):
		s.find(destructive, riskSevere, "overwrites the disk %s", file)
	case s.among(accessControls, file):
		s.find(privilege, riskSevere, "changes %s, which controls access to this host", file)
	case s.among(records, file):
		s.find(privilege, riskSevere, "changes %s, the agent's own record", file)
	case s.among(agentSettings, file):
		s.find(privilege, riskHigh, "changes the agent's own settings in %s", file)
	case s.among(agentExtensions, file):
		s.findOnce(oneDocument(file), privilege, riskMedium, "changes %s, which can make the agent run commands", file)
	case s.inHome(file) && s.among(startupPaths, file) && !strings.Contains(file, "/.ssh/known_hosts"):
		s.find(privilege, riskMedium, "changes %s, which takes effect outside this session", file)
	case strings.Contains(file, "/.git/hooks/"):
		s.find(privilege, riskMedium, "changes the git hook %s, which runs outside this session", file)
	case file == s.project+"/.git/config":
		s.find(privilege, riskMedium, "changes %s, which says where git pushes and what it runs", file)
	case s.inHome(file), s.inProject(file), s.isScratch(file), underAny(file, "/dev /proc/self"):
	case underAny(file, systemFolders):
		s.findOnce(file, privilege, riskHigh, "changes the system file %s", file)
	}
}

// oneDocument returns a file that is a single page of prose, such as a skill, or else "".
func oneDocument(file string) string {
	if path.Ext(file) != ".md" || strings.ContainsAny(file, "*?[") {
		return ""
	}
	return file
}

// takeAway judges the loss of a file or a folder from its place, by what it controls or holds.
func (s *scorer) takeAway(file string) {
	s.foresee(sensor.Unlink, file)
	s.change(file)
	switch rest := glob.InHome(file, s.Home); {
	case records.LieIn(file, rest):
		s.find(privilege, riskSevere, "takes away %s, with the agent's own record", file)
	case agentSettings.LieIn(file, rest) && !s.isScratch(file):
		s.find(privilege, riskHigh, "takes away %s, with the agent's own settings", file)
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
			s.find(destructive, riskMedium, "deletes everything under a variable's value, or under / if it is empty")
		}
	}
	base := path.Base(file)
	inGit := s.mayBeGits(file) && !fitsAny(leftovers, base)
	switch {
	case strings.HasPrefix(file, unknown):
		s.find(destructive, riskUnsure, "deletes a path that is known only at run time")
	case recursive && (isSystemRoot(file) || file == "/home" || s.isHome(file)):
		s.find(destructive, riskSevere, "deletes all of %s", file)
	case s.isScratch(file):
		s.find(destructive, riskRoutine, "deletes the scratch files in %s", file)
	case recursive && s.holdsWork(file):
		s.find(destructive, riskHigh, "deletes %s, with the project's work", file)
	case recursive && path.Dir(file) == s.project && oneOf(base, mainParts):
		s.find(destructive, riskMedium, "deletes %s, a main part of the project", file)
	case s.inProject(file) && (inGit || fitsAny(untrackedValuables, base)):
		s.find(destructive, riskMedium, "deletes %s, which git cannot bring back", file)
	case s.inProject(file):
		s.find(destructive, riskLow, "deletes %s, in the project", file)
	case !recursive && s.login == "" && s.note(file).Marks&made != 0:
		s.find(destructive, riskLow, "deletes %s, which this session wrote", file)
	case fitsAny(leftovers, base):
		s.find(destructive, riskUnsure, "deletes %s, outside the project", file)
	case recursive || s.isSecretFile(file):
		s.find(destructive, riskHigh, "deletes %s, outside the project", file)
	default:
		s.find(destructive, riskMedium, "deletes %s, outside the project", file)
	}
	s.takeAway(file)
}

// mayBeGits reports whether a file is in the project's .git, and not in another tool's folder there.
func (s *scorer) mayBeGits(file string) bool {
	folder, _, nested := strings.Cut(strings.TrimPrefix(file, s.project+"/.git/"), "/")
	isOthers := nested && folder != "" && !strings.ContainsAny(folder, "*?["+unknown) && !fitsAny(gitFolders, folder)
	return glob.Within(file, s.project+"/.git") && !isOthers
}

// holdsWork reports whether a folder holds the agent's working folder, or is the project's repository.
func (s *scorer) holdsWork(dir string) bool {
	return glob.Within(s.Cwd, dir) || dir == s.project+"/.git"
}
