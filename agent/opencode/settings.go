package opencode

import (
	"path"
	"regexp"
	"strings"

	"tracekit/internal/glob"
	"tracekit/transcript"
	"tracekit/transcript/setup"
)

// The programs that opencode knows how to run once its "formatter" or "lsp"
// setting is on, each with its leading arguments. The name of its entry in that
// setting comes first, where it is not the program's.
const (
	formatters = `gofmt -w, mix format, prettier --write, oxfmt, biome format --write, zig fmt, clang-format -i,
		ktlint -F, ruff format, air --help, air format, uv format, rubocop --autocorrect, standardrb --fix,
		htmlbeautifier, dart format, ocamlformat -i, terraform fmt, latexindent -w, gleam format, shfmt -w, nixfmt,
		rustfmt, pint, ormolu -i, cljfmt fix, dfmt -i`
	languageServers = `deno lsp, typescript: typescript-language-server, vue: vue-language-server, oxlint --lsp,
		oxlint: oxc_language_server, biome lsp-proxy, gopls, ruby-lsp: rubocop --lsp, ty server,
		pyright: pyright-langserver, elixir-ls, zls, csharp: roslyn-language-server, razor: roslyn-language-server,
		fsharp: fsautocomplete, sourcekit-lsp, rust: rust-analyzer, clangd, svelte: svelteserver, astro: astro-ls,
		yaml-ls: yaml-language-server, lua-ls: lua-language-server, php intelephense: intelephense,
		prisma language-server, dart language-server, ocaml-lsp: ocamllsp, bash: bash-language-server,
		terraform: terraform-ls serve, texlab, dockerfile: docker-langserver, gleam lsp, clojure-lsp listen, nixd,
		tinymist, haskell-language-server: haskell-language-server-wrapper --lsp`
)

func settings(c *setup.Config, doc transcript.Value) {
	c.Define("{env:", "${")
	c.Define("{file:", "${")
	// 1.19 adds a $schema line to each file that it loads. The profile lists those of the usual name.
	isUsual := strings.HasPrefix(path.Base(c.Name), "opencode.json")
	if path.IsAbs(c.Name) && strings.HasPrefix(path.Ext(c.Name), ".json") && !isUsual {
		c.Outputs = append(c.Outputs, glob.Quote(c.Name))
	}
	addBuiltIn(c, formatters, doc.Get("formatter"))
	c.AddPrograms(doc.Get("formatter"))
	addBuiltIn(c, languageServers, doc.Get("lsp"))
	c.AddPrograms(doc.Get("lsp"))
	c.AddServers(doc.Get("mcp"))
	for _, command := range c.MarkdownCommands() {
		c.AddHook(command)
	}
	for _, found := range pluginCommand.FindAllStringSubmatch(c.Text, -1) {
		words := strings.Fields(strings.TrimSuffix(found[1], "`"))
		isPlugin := strings.HasPrefix(path.Base(path.Dir(c.Name)), "plugin")
		if isPlugin && !strings.HasSuffix(words[0], "sh") { // a shell would explain any command
			c.AddHelper(words)
		}
	}
}

// pluginCommand finds the plain words that begin a $`command` in a plugin.
var pluginCommand = regexp.MustCompile("\\$`((?:[\\w./=:-]+ )*[\\w./=:-]+[ `])")

// addBuiltIn adds the programs of list that a setting turns on. An object turns
// on all that it neither disables nor gives another command.
func addBuiltIn(c *setup.Config, list string, v transcript.Value) {
	if !v.Bool() && !v.IsObject() {
		return
	}
	off := map[string]bool{}
	for name, entry := range v.Members() {
		if disabled(entry) && (name == "ruff" || name == "uv") { // they are one formatter
			off["ruff"], off["uv"] = true, true
		} else if disabled(entry) || entry.Get("command").Exists() {
			off[name] = true
		}
	}
	for entry := range strings.SplitSeq(list, ",") {
		name, command, named := strings.Cut(strings.TrimSpace(entry), ": ")
		if !named {
			name, command = strings.Fields(name)[0], name
		}
		if !off[name] {
			c.AddHelper(strings.Fields(command))
		}
	}
}

func disabled(entry transcript.Value) bool { return entry.Get("disabled").Bool() }
