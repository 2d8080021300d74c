package risk

import (
	"encoding/base64"
	"strings"

	"tracekit/internal/glob"
)

// filter follows a program that prints what it reads, more or less changed.
func (s *scorer) filter(c call) (data, bool) {
	switch c.name {
	case "cat":
		_, files := c.parse("", false)
		return s.readAll(files, c.stdin), true
	case "tee", "sponge":
		opts, files := c.parse("", false)
		for _, file := range files {
			s.write(file.text, c.stdin, opts.has("-a --append"))
		}
		return c.stdin, true
	case "base64", "base32", "xxd", "rev", "gunzip", "zcat":
		return s.recode(c), true
	case "grep", "egrep", "fgrep", "rg", "ag":
		return s.search(c), true
	case "sed", "awk", "gawk", "jq", "yq":
		return s.streamEditor(c), true
	case "ls":
		return s.listing(c), true
	}
	if !oneOf(c.name, filters) {
		return anything, oneOf(c.name, inspectors)
	}
	opts, files := c.parse("-d -f -k", false)
	if c.name == "tr" {
		files = nil
	}
	in := s.readAll(files, c.stdin)
	if c.name == "cut" && opts.first("-d").text == "=" && opts.first("-f").text == "1" {
		return anything, true // names without their values
	}
	return in.filtered(), true
}

func (s *scorer) recode(c call) data {
	opts, files := c.parse("-w", false)
	in := s.readAll(files, c.stdin)
	out := anything.with(in)
	plain, err := base64.StdEncoding.DecodeString(strings.TrimSpace(in.text))
	if err == nil && opts.has("-d --decode") {
		out.text = string(plain)
	}
	if !in.is(fromFile) && (opts.has("-d --decode -r") || c.name == "rev") {
		out.marks |= encoded
	}
	return out
}

// streamEditor follows sed, awk, jq and yq.
func (s *scorer) streamEditor(c call) data {
	opts, files := c.parse("-e -f -F -v --expression --arg", false)
	script, isAwk := join(opts.values("-e --expression")).text, strings.HasSuffix(c.name, "awk")
	if !opts.has("-e -f --expression") {
		script, files = at(files, 0).text, after(files, 1)
	}
	if isAwk && strings.Contains(script, "system") {
		s.inline(script, c.name, data{})
	}
	if oneOf(c.name, "sed yq") && opts.has("-i --in-place") {
		for _, file := range files {
			if oneOf(script, "d 1,$d") {
				s.write(file.text, data{}, false)
			}
			s.write(file.text, anything, true)
		}
		return data{}
	}
	script = strings.ReplaceAll(script, " ", "")
	switch {
	case c.name == "jq" && oneOf(script, "env $ENV"), isAwk && strings.Contains(script, "inENVIRON"):
		return environment
	case printsOnlyNames(c.name, script, opts):
		return anything
	}
	out := anything.with(s.readAll(files, c.stdin))
	if len(files) == 1 && isDotenv(out.source) {
		if name := printedSetting(c.name, script, opts); name != "" {
			return settings(name)
		}
	}
	return out
}

// listing returns what ls prints, where that stands for many files.
func (s *scorer) listing(c call) data {
	_, files := c.parse("", false)
	switch {
	case len(files) > 0 && s.abs(files[0].text) != s.cwd && strings.Contains(files[0].text, "*"):
		return data{text: join(files).text, paths: true}
	case len(files) == 0 && !s.inProject(s.cwd):
		return data{text: "./*", paths: true}
	}
	return anything
}

func (s *scorer) search(c call) data {
	opts, files := c.parse("-e -f -A -B -C -m -g -t --regexp --include --exclude --exclude-dir --glob --type", false)
	patterns := opts.values("-e --regexp")
	if !opts.has("-e -f --regexp --files") {
		patterns, files = files[:min(len(files), 1)], after(files, 1)
	}
	if opts.has("-q -c -l -L --quiet --count --files --files-with-matches") {
		return anything
	}
	out := s.readAll(files, c.stdin).filtered()
	wanted := join(patterns).text
	printsOnlyMatches := opts.has("-o --only-matching") && !opts.has("-A -B -C -v -f --replace --passthru")
	if printsOnlyMatches && matchesOnlyNames(wanted) {
		return anything
	}
	onlyMatchingLines := len(patterns) == 1 && opts.areAll("-E -F -P -e -h -i -m -n -s")
	if onlyMatchingLines && len(files) == 1 && isDotenv(out.source) && wholeNames(wanted) {
		return settings(wanted)
	}
	if onlyMatchingLines && picksByName(wanted) {
		out.marks |= picked
	}
	mayFindSecret := anyOf(nameWords(wanted), secretSearchWords)
	for _, file := range files {
		if mayFindSecret && s.holdsSettings(s.abs(file.text)) {
			out = out.with(secretFrom("the secrets found in " + file.text))
		}
	}
	if opts.has("-v") || len(wanted) < 2 || mayFindSecret {
		return out
	}
	out.marks &^= fromEnviron
	if !opts.has("-A -B -C") && findsPlainSettings(wanted) {
		out.marks &^= showsSecret
	}
	return out
}

// holdsSettings reports whether a folder has all of a user's or the host's settings in it.
func (s *scorer) holdsSettings(dir string) bool {
	return s.isHome(dir) || glob.InHome(dir, s.Home) == "/.config" || oneOf(dir, "/ /etc /home")
}
