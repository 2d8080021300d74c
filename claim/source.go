package claim

import (
	"path"
	"slices"
	"strings"

	"tracekit/claim/runner"
)

// isCacheFolder reports whether all in a folder of this name is made by tools.
func isCacheFolder(name string) bool {
	switch name {
	case ".git", ".hg", ".jj", "node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".cache",
		".venv", "venv", "site-packages", ".tox", ".nox", ".hypothesis", ".npm", ".pnpm-store", ".next", ".nuxt",
		".turbo", ".svelte-kit", ".gradle", ".cargo", ".rustup", "target", "htmlcov", ".nyc_output", "CMakeFiles":
		return true
	}
	return strings.HasSuffix(name, ".egg-info")
}

func inCache(file string) bool {
	for {
		folder, rest, found := strings.Cut(file, "/")
		if !found {
			return false
		}
		if isCacheFolder(folder) {
			return true
		}
		file = rest
	}
}

var (
	outputFolders = strings.Fields("build dist out obj coverage tmp temp logs test-results playwright-report")
	outputEndings = strings.Fields(".log .out .err .output .tmp .temp .bak .orig .rej .swp .pid .lock .o .a .so .d .pyc " +
		".class .test .exe .prof .cov .coverage .tsbuildinfo .eslintcache .db .db-journal .sqlite .patch .diff .stamp")
	docEndings = strings.Fields(".md .mdx .markdown .rst .adoc .txt .png .jpg .gif .svg .pdf")
	docNames   = strings.Fields("README LICENSE COPYING NOTICE AUTHORS CHANGELOG CHANGES NEWS TODO CODEOWNERS")
	// codeNames end like documents, and are none.
	codeNames = strings.Fields("CMakeLists.txt requirements.txt")
)

func inFolder(file string, is func(name string) bool) bool {
	folders := strings.Split(file, "/")
	return slices.ContainsFunc(folders[:len(folders)-1], is)
}

// IsWork reports whether a file is one that people write, and no cache, log or
// build output. Its path is relative to the project.
func IsWork(file string) bool {
	isOutput := func(name string) bool { return slices.Contains(outputFolders, name) }
	return !inCache(file) && !inFolder(file, isOutput) && !slices.Contains(outputEndings, path.Ext(file)) &&
		!strings.HasSuffix(file, "~")
}

// isSource reports whether a check's result may depend on a file of the project.
func isSource(file string) bool { return IsWork(file) && !isDoc(file) && !isHidden(file) }

func isDoc(file string) bool {
	name := path.Base(file)
	if slices.Contains(codeNames, name) || inFolder(file, isDataFolder) {
		return false
	}
	return slices.Contains(docEndings, path.Ext(name)) || slices.Contains(docNames, name) ||
		strings.HasPrefix(file, "docs/") || strings.HasPrefix(file, "doc/")
}

// isHidden reports whether a file is of the tools around a project, such as .github/ci.yml.
func isHidden(file string) bool { return strings.HasPrefix(file, ".") || strings.Contains(file, "/.") }

func isDataFolder(name string) bool { return name == "testdata" || name == "fixtures" }

func isTestFolder(name string) bool {
	return isDataFolder(name) || slices.Contains([]string{"test", "tests", "__tests__", "spec"}, name)
}

func isTest(file string) bool {
	return inFolder(file, isTestFolder) || slices.ContainsFunc(runner.Words(path.Base(file)), isTestFolder)
}

// Names reports whether a message that holds the given file names has named a
// file. It may have left out folders, used a pattern, or named the file's folder.
func Names(named []string, file string) bool {
	return slices.ContainsFunc(named, func(name string) bool { return spells(name, file) })
}

func spells(name, file string) bool {
	parts := strings.Split(strings.TrimLeft(name, "~@"), "/")
	rest := strings.Split(file, "/")
	// The last part must be the file's own name, unless it is a folder's.
	last := parts[len(parts)-1]
	if last != "" && strings.Contains(last, ".") && !matches(last, rest[len(rest)-1]) {
		return false
	}
	found := false
	for _, part := range parts {
		if strings.Trim(part, ".*…") == "" {
			continue
		}
		i := slices.IndexFunc(rest, func(have string) bool { return matches(part, have) })
		if i < 0 {
			return false
		}
		rest, found = rest[i+1:], true
	}
	return found
}

// matches compares one part of a path with a name, which may be a pattern.
func matches(name, part string) bool {
	if strings.EqualFold(name, part) || path.Ext(name) == "" && strings.TrimSuffix(part, path.Ext(part)) == name {
		return true
	}
	// Any braces or angle brackets stand for any text, which costs no search.
	from, to := strings.IndexAny(name, "*{<"), strings.LastIndexAny(name, "*}>")
	return 0 <= from && from <= to && strings.HasPrefix(part, name[:from]) && strings.HasSuffix(part, name[to+1:])
}
