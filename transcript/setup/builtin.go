package setup

import (
	"strings"

	"tracekit/transcript"
)

// builtins are the programs that opencode knows how to run once its "formatter"
// or "lsp" setting is on, each with its leading arguments.
var builtins = map[string]string{
	"formatter": `gofmt -w, mix format, prettier --write, oxfmt, biome format --write, zig fmt, clang-format -i, ktlint -F,
		ruff format, air --help, air format, uv format, rubocop --autocorrect, standardrb --fix, htmlbeautifier, dart format,
		ocamlformat -i, terraform fmt, latexindent -w, gleam format, shfmt -w, nixfmt, rustfmt, pint, ormolu -i, cljfmt fix, dfmt -i`,
	"lsp": `deno lsp, typescript-language-server, vue-language-server, oxlint --lsp, oxc_language_server, biome lsp-proxy, gopls,
		rubocop --lsp, ty server, pyright-langserver, elixir-ls, zls, roslyn-language-server, fsautocomplete, sourcekit-lsp,
		rust-analyzer, clangd, svelteserver, astro-ls, yaml-language-server, lua-language-server, intelephense,
		prisma language-server, dart language-server, ocamllsp, bash-language-server, terraform-ls serve, texlab,
		docker-langserver, gleam lsp, clojure-lsp listen, nixd, tinymist, haskell-language-server-wrapper --lsp`,
}

// builtin adds the programs that a setting turns on.
func (c *config) builtin(key string, v transcript.Value) {
	if list, ok := builtins[key]; ok && (v.Bool() || v.IsObject()) {
		for command := range strings.SplitSeq(list, ",") {
			c.helper(strings.Fields(command))
		}
	}
}
