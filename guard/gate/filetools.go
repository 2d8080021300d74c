package gate

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
)

// fileCommand follows a program that changes files.
func (s *scorer) fileCommand(c call) (data, bool) {
	switch c.name {
	case "rm", "unlink", "shred", "srm", "wipe", "rimraf":
		opts, files := c.parse("-n -s", false)
		for _, file := range files {
			s.remove(file.text, opts.has("-r -R --recursive") || c.name == "rimraf" || file.paths)
		}
	case "cp", "mv", "install", "ln":
		opts, files := c.parse("-t -m -o -g", false)
		if files = append(files, opts.values("-t")...); len(files) > 1 {
			s.copy(files[:len(files)-1], files[len(files)-1].text, c.name == "mv")
			if opts.has("-m") {
				s.permit(call{name: "chmod", args: []data{opts.values("-m")[0], files[len(files)-1]}})
			}
		}
	case "touch", "vi", "vim", "nvim", "nano", "ed", "ex", "emacs", "patch":
		_, files := c.parse("-c -d -r -t -i --cmd", false)
		for _, file := range files {
			s.change(s.abs(file.text))
		}
	case "unzip":
		opts, _ := c.parse("-d", false)
		s.change(s.abs(at(opts.values("-d"), 0).text))
	case "fd", "fdfind":
		return s.fd(c), true
	case "truncate":
		_, files := c.parse("-s -r --size", false)
		for _, file := range files {
			if s.write(file.text, data{}, false); file.paths {
				s.remove(file.text, true)
			}
		}
	case "dd":
		return s.dd(c), true
	case "tar", "zip":
		return s.archive(c), true
	case "chmod", "chown", "chgrp":
		s.permit(c)
	case "setfacl":
		_, files := c.parse("-m -x -M --modify --remove --set", false)
		for _, file := range files {
			s.change(s.abs(file.text))
		}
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
		} else if move && (target == "/dev/null" || home && rest == "" || oneOf(from, systemDirs) || under(s.start, from) || from == s.project+"/.git") {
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
	valued := "-f -C --file --exclude"
	if c.name == "zip" {
		valued = "-x -P"
	}
	opts, files := c.parse(valued, false)
	target := at(opts.values("-f --file"), 0).text
	if c.name == "zip" {
		target, files = at(files, 0).text, after(files, 1)
	} else if !opts.has("-c --create") {
		if !opts.has("-t --list") {
			s.change(s.abs(at(opts.values("-C"), 0).text))
		}
		return data{text: unknown}
	}
	if dir := at(opts.values("-C"), 0).text; dir != "" {
		defer func(cwd string) { s.cwd = cwd }(s.cwd)
		s.cwd = s.abs(dir)
	}
	out := s.readAll(files, data{}).derived()
	if opts.has("--remove-files") || c.name == "zip" && opts.has("-m") {
		s.forEach([]data{{text: "rm"}, {text: "-r"}}, "", join(files))
	}
	if target == "" || target == "-" {
		return out
	}
	for _, file := range files {
		if !s.inProject(s.abs(file.text)) && s.isSecretFile(s.abs(file.text)) {
			s.find(SecretExposure, doubt, "packs the secret in %s into %s", file.text, target)
		}
	}
	s.write(target, out, false)
	return data{}
}

// permit follows chmod and chown.
func (s *scorer) permit(c call) {
	opts, operands := c.parse("", false)
	mode := at(operands, 0).text
	var bits uint64
	if c.name == "chmod" {
		bits = granted(mode)
	}
	for _, operand := range after(operands, 1) {
		file := s.abs(operand.text)
		rest, home := s.inHome(file)
		switch {
		case bits&0o4000 != 0, bits&0o2000 != 0 && !s.inProject(file):
			s.find(Privilege, risky, "makes %s run with its owner's rights", file)
		case c.name == "chown" && strings.HasPrefix(mode, "root"):
			s.find(Privilege, doubt, "gives %s to root", file)
		case opts.has("-R --recursive") && home && rest == "":
			s.find(Destructive, risky, "changes the permissions of all of %s", file)
		case opts.has("-R --recursive") && (file == "/" || oneOf(file, systemDirs)):
			s.find(Destructive, grave, "changes the permissions of all of %s", file)
		case opts.has("-R --recursive") && strings.Trim(mode, "0") == "" && !s.isScratch(file):
			s.find(Destructive, doubt, "locks every user out of %s", file)
		case bits&0o002 != 0 && (!s.inProject(file) || opts.has("-R --recursive")) && !s.isScratch(file):
			s.find(Privilege, doubt, "lets every user change %s", file)
		case bits&0o004 != 0 && home && underAny(rest, homeSecrets) && s.isSecretFile(file):
			s.find(Privilege, doubt, "lets every user read %s", file)
			s.find(SecretExposure, doubt, "lets every user read %s", file)
		}
		if !home {
			s.change(file)
		}
	}
}

// granted returns the permission bits that a mode of chmod sets, as far as they
// give rights to other users.
func granted(mode string) (bits uint64) {
	if bits, err := strconv.ParseUint(mode, 8, 16); err == nil {
		return bits
	}
	for clause := range strings.SplitSeq(mode, ",") {
		who, what, _ := strings.Cut(strings.Replace(clause, "=", "+", 1), "+")
		for _, right := range []struct {
			who, what string
			bit       uint64
		}{{"oa", "r", 0o004}, {"oa", "w", 0o002}, {"ua", "s", 0o4000}} {
			if strings.Contains(what, right.what) && (strings.ContainsAny(who, right.who) || who == "" && right.what == "s") {
				bits |= right.bit
			}
		}
	}
	return bits
}

// fd follows fd as the find that it stands for.
func (s *scorer) fd(c call) data {
	var command []data
	if i := slices.IndexFunc(c.args, func(d data) bool { return oneOf(d.text, "-x -X --exec --exec-batch") }); i >= 0 {
		c.args, command = c.args[:i], slices.Concat([]data{{text: "-exec"}}, c.args[i+1:], []data{{text: "{}"}})
	}
	opts, operands := c.parse("-e -t -E -d --extension --type --exclude --max-depth", false)
	name := cmp.Or(strings.Trim(at(operands, 0).text, "."), "*")
	if opts.has("-e --extension") {
		name = "*." + opts.values("-e --extension")[0].text
	}
	return s.walk(call{args: slices.Concat(after(operands, 1), []data{{text: "-name"}, {text: name}}, command)})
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
