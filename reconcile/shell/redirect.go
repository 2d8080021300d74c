package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (r *reader) redirect(redirect *syntax.Redirect) {
	r.nested(redirect)
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		r.heredoc = true
		return
	}
	r.inPath = true
	targets := r.words([]*syntax.Word{redirect.Word})
	r.inPath = false
	for _, target := range targets {
		text, known := target.text()
		if (redirect.Op == syntax.DplIn || redirect.Op == syntax.DplOut) && known && strings.Trim(text, "0123456789-") == "" {
			continue
		}
		onlySockets := r.noteSockets(target)
		if onlySockets || redirect.Op == syntax.RdrIn || redirect.Op == syntax.DplIn || known && isDevice(text) {
			continue
		}
		w := &write{target: text, fit: r.fit, handle: known && isHandle(text)}
		if _, ok := redirect.Word.Parts[0].(*syntax.ProcSubst); ok {
			w.handle, target = true, word{values: []pattern{"/dev/fd/" + anyName}}
		}
		for _, p := range target.values {
			if p.base() == anyText { // any file at all, or any under a folder
				w.fit = Indirect
			} else if !w.handle {
				w.names = append(w.names, p.base())
			}
			last := p[strings.LastIndexByte(string(p), '/')+1:]
			if !strings.HasPrefix(string(last), string(anyText)) && last != p.base() {
				w.names = append(w.names, last) // the expansion in it may hold no slash
			}
			w.paths = append(w.paths, r.resolve(p)...)
		}
		r.writes = append(r.writes, w)
		r.redirects[redirect] = w
	}
}

// noteSockets notes the values of a target that bash takes for network addresses, and reports whether all are.
func (r *reader) noteSockets(target word) (only bool) {
	only = true
	for _, p := range target.values {
		if strings.HasPrefix(string(p), "/dev/tcp/") || strings.HasPrefix(string(p), "/dev/udp/") {
			r.sockets = append(r.sockets, p[len("/dev/tcp/"):])
		} else {
			only = false
		}
	}
	return only
}

// resolve returns the absolute paths that p may name.
func (r *reader) resolve(p pattern) []pattern {
	if strings.HasPrefix(string(p), "/") || strings.HasPrefix(string(p), string(anyText)) {
		return []pattern{clean(p)}
	}
	paths := make([]pattern, len(r.dirs))
	for i, dir := range r.dirs {
		paths[i] = clean(dir + "/" + p)
	}
	return paths
}

func clean(p pattern) pattern {
	if len(p) > maxValue {
		return anyText
	}
	cleaned := pattern(path.Clean(string(p)))
	if !strings.HasPrefix(string(cleaned), "/") && !strings.HasPrefix(string(cleaned), string(anyText)) {
		return anyText + "/" + cleaned // .. took the unknown start away
	}
	return cleaned
}
