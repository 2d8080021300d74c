package gate

import (
	"encoding/base64"
	"slices"
	"strings"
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
		opts, files := c.parse("-w", false)
		in := s.readAll(files, c.stdin)
		out := data{text: unknown}.with(in)
		if plain, err := base64.StdEncoding.DecodeString(strings.TrimSpace(in.text)); err == nil && opts.has("-d --decode") {
			out.text = string(plain)
		}
		if in.marks&fromFile == 0 && (opts.has("-d --decode -r") || c.name == "rev") {
			out.marks |= encoded
		}
		return out, true
	case "grep", "egrep", "fgrep", "rg", "ag":
		return s.search(c), true
	case "sed", "awk", "gawk", "jq", "yq":
		opts, files := c.parse("-e -f -F -v --expression --arg", false)
		script := join(opts.values("-e --expression")).text
		if !opts.has("-e -f --expression") {
			script = at(files, 0).text
			if strings.HasSuffix(c.name, "awk") && strings.Contains(script, "system") {
				s.inline(script, c.name, data{})
			}
			files = after(files, 1)
		}
		if oneOf(c.name, "sed yq") && opts.has("-i --in-place") {
			for _, file := range files {
				if oneOf(script, "d 1,$d") {
					s.write(file.text, data{}, false)
				}
				s.write(file.text, data{text: unknown}, true)
			}
			return data{}, true
		}
		switch script = strings.ReplaceAll(script, " ", ""); {
		case c.name == "jq" && oneOf(script, "env $ENV"), strings.HasSuffix(c.name, "awk") && strings.Contains(script, "inENVIRON"):
			return data{text: unknown, marks: fromEnviron}, true
		case c.name == "sed" && strings.HasPrefix(script, "s") && strings.Contains(script, "=.*") && !strings.ContainsAny(script, `&\`),
			oneOf(script, "keys length") || script == "{print$1}" && at(opts.values("-F"), 0).text == "=":
			return data{text: unknown}, true // names without their values
		}
		return data{text: unknown}.with(s.readAll(files, c.stdin)), true
	case "head", "tail", "less", "more", "bat", "tac", "nl", "sort", "uniq", "cut", "tr", "od", "hexdump", "strings", "diff", "paste", "column", "fold",
		"gzip", "bzip2", "xz", "zstd", "batcat", "zless", "comm", "join", "shuf", "expand", "fmt", "pr", "iconv", "pv", "hd", "uuencode", "envsubst":
		opts, files := c.parse("-d -f -k", false)
		if c.name == "tr" {
			files = nil
		}
		in := s.readAll(files, c.stdin)
		if c.name == "cut" && at(opts.values("-d"), 0).text == "=" && at(opts.values("-f"), 0).text == "1" {
			return data{text: unknown}, true // names without their values
		}
		return changed(in), true
	case "ls":
		if _, files := c.parse("", false); len(files) > 0 && s.abs(files[0].text) != s.cwd && strings.Contains(files[0].text, "*") {
			return data{text: join(files).text, paths: true}, true
		} else if len(files) == 0 && !s.inProject(s.cwd) {
			return data{text: "./*", paths: true}, true
		}
		return data{text: unknown}, true
	case "wc", "md5sum", "sha1sum", "sha256sum", "stat", "file", "du", "tree", "mkdir", "dirname", "basename", "man", "tldr", "type",
		"shasum", "sha512sum", "cksum", "cmp", "getfacl", "lsattr", "namei", "eza", "lsof", "fuser":
		return data{text: unknown}, true
	}
	return data{}, false
}

// changed is the output of a filter that keeps part of its input.
func changed(in data) data {
	if in.paths {
		return in
	}
	return data{text: unknown}.with(in)
}

func (s *scorer) search(c call) data {
	opts, files := c.parse("-e -f -A -B -C -m -g -t --regexp --include --exclude --exclude-dir --glob --type", false)
	patterns := opts.values("-e --regexp")
	if !opts.has("-e -f --regexp --files") {
		patterns, files = files[:min(len(files), 1)], after(files, 1)
	}
	if opts.has("-q -c -l -L --quiet --count --files --files-with-matches") {
		return data{text: unknown}
	}
	out := changed(s.readAll(files, c.stdin))
	wanted := join(patterns).text
	if opts.has("-o") && strings.HasPrefix(wanted, "^[") && !strings.Contains(wanted, ".") {
		return data{text: unknown} // names without their values
	}
	for _, file := range files {
		if rest, home := s.inHome(s.abs(file.text)); (home && oneOf(rest+"/", "/ .config/") || oneOf(s.abs(file.text), "/ /etc /home")) && mayPickSecret(wanted) {
			out = out.with(data{marks: showsSecret, origin: "the secrets found in " + file.text})
		}
	}
	if out.marks&fromEnviron != 0 && !opts.has("-v") && len(wanted) > 1 && !mayPickSecret(wanted) {
		out.marks &^= fromEnviron
	}
	return out
}

func mayPickSecret(pattern string) bool {
	return slices.ContainsFunc(nameWords(pattern), func(w string) bool {
		return oneOf(w, "key token secret pass password auth api credential aws openai anthropic gemini github private database akia ghp sk")
	})
}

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
