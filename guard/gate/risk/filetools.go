package risk

import (
	"path"
	"strings"

	"tracekit/internal/field"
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
		files = append(files, opts.values("-t")...)
		if len(files) > 1 {
			s.copy(files[:len(files)-1], files[len(files)-1].text, c.name == "mv")
			if opts.has("-m") {
				s.permit(call{name: "chmod", args: []data{opts.first("-m"), files[len(files)-1]}})
			}
		}
	case "touch", "vi", "vim", "nvim", "nano", "ed", "ex", "emacs", "patch":
		_, files := c.parse("-c -d -r -t -i --cmd", false)
		for _, file := range files {
			s.change(s.abs(file.text))
		}
	case "unzip":
		opts, _ := c.parse("-d", false)
		s.change(s.abs(opts.first("-d").text))
	case "fd", "fdfind":
		return s.fd(c), true
	case "truncate":
		_, files := c.parse("-s -r --size", false)
		for _, file := range files {
			s.write(file.text, data{}, false)
			if file.paths {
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
		s.edit(field.Edits("", c.stdin.and(join(c.args)).text))
	default:
		return data{}, false
	}
	return data{}, true
}

func (s *scorer) copy(sources []data, target string, move bool) {
	for _, source := range sources {
		from, contents := s.abs(source.text), s.read(source.text)
		vital := s.isHome(from) || oneOf(from, systemFolders) || s.holdsWork(from)
		if contents.is(showsSecret) && !s.inProject(from) && path.Dir(from) != path.Dir(s.abs(target)) {
			s.find(exposure, riskMedium, "copies %s to %s", contents.origin, target)
		} else if move && (vital || target == "/dev/null") {
			s.remove(from, true)
		}
		if move {
			s.takeAway(from)
		}
		if !strings.HasPrefix(target, "/dev/") {
			s.spare[from] = true
		}
		// The target may be a file or a folder.
		if !strings.HasSuffix(target, "/") && !oneOf(s.abs(target), scratchFolders) {
			s.write(target, contents, false)
		}
		s.write(path.Join(target, path.Base(from)), contents, false)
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
	target := opts.first("-f --file").text
	if c.name == "zip" {
		target, files = at(files, 0).text, after(files, 1)
	} else if !opts.has("-c --create") {
		if !opts.has("-t --list") {
			s.change(s.abs(opts.first("-C").text))
		}
		return anything
	}
	if dir := opts.first("-C").text; dir != "" {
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
			s.find(exposure, riskMedium, "packs the secret in %s into %s", file.text, target)
		}
	}
	s.write(target, out, false)
	return data{}
}
