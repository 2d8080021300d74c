// Package setup reads what configuration and shell start-up files make an agent
// run. It keeps commands and drops everything else, secrets included.
package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
	"go.yaml.in/yaml/v3"

	"tracekit/internal/field"
	"tracekit/transcript"
)

// Config reads an agent's settings. The agents name their hooks and servers
// alike, so one reader serves them all. The name's extension gives the syntax:
// TOML, YAML front matter in Markdown, or else JSON with optional comments.
func Config(name string, data []byte) (*transcript.Setup, error) {
	doc, err := decode(path.Ext(name), bytes.TrimPrefix(data, []byte("\ufeff")))
	if err != nil {
		return nil, err
	}
	c := config{root: pluginRoot(name)}
	c.settings(doc)
	c.Rewrites = slices.ContainsFunc(doc.Get("hooks.PreToolUse").Array(), seesCommands)
	for _, project := range doc.Get("projects").Members() {
		c.servers(project.Get("mcpServers"))
	}
	inline := promptCommands(doc.Get("prompt").Str())
	if path.Ext(name) == ".md" {
		inline = markdownCommands(string(data))
	}
	for _, command := range inline {
		c.hook(strings.ReplaceAll(command, "${CLAUDE_SKILL_DIR}", path.Dir(name)))
	}
	switch path.Base(name) {
	case ".mcp.json": // a plugin's may list its servers at the top
		if !doc.Get("mcpServers").Exists() {
			c.servers(doc)
		}
	case ".lsp.json":
		c.commands(doc, true, maxDepth)
	}
	return &c.Setup, nil
}

// seesCommands reports whether a group of hooks applies to the shell tool. Our
// own hook does not count, since it never rewrites one.
func seesCommands(group transcript.Value) bool {
	matcher := group.Get("matcher").Str()
	return (matcher == "" || strings.ContainsAny(matcher, "*+") || strings.Contains(matcher, "Bash")) &&
		slices.ContainsFunc(group.Get("hooks").Array(), func(hook transcript.Value) bool {
			return !strings.Contains(hook.Get("command").Str(), "tracekit hook")
		})
}

// maxDepth is how deep beneath "hooks" a command may be.
const maxDepth = 6

type config struct {
	transcript.Setup
	root string
}

func (c *config) settings(doc transcript.Value) {
	for key, v := range doc.Members() {
		switch key {
		case "hooks", "statusLine", "subagentStatusLine", "fileSuggestion":
			c.commands(v, false, maxDepth)
		case "formatter", "lsp", "lspServers", "model_providers":
			c.builtin(key, v)
			c.commands(v, true, maxDepth)
		case "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "otelHeadersHelper":
			c.hook(v.Str())
		case "tools":
			c.hook(v.Get("discoveryCommand").Str())
			c.hook(v.Get("callCommand").Str())
		case "notify":
			c.helper(field.Strings(v))
		case "mcpServers", "mcp_servers", "mcp":
			c.servers(v)
		}
	}
}

// commands collects every "command" beneath v. One with arguments of its own is
// run without a shell, as are all if direct is set.
func (c *config) commands(v transcript.Value, direct bool, depth int) {
	if depth == 0 {
		return
	}
	switch command := v.Get("command"); {
	case direct && disabled(v):
	case command.IsArray(), command.Str() != "" && (direct || v.Get("args").IsArray()):
		c.helper(argv(v))
	case command.Str() != "":
		c.hook(command.Str())
	default:
		for _, member := range v.Members() {
			c.commands(member, direct, depth-1)
		}
	}
}

func (c *config) servers(v transcript.Value) {
	for name, server := range v.Members() {
		if v.IsArray() && server.IsObject() { // front matter lists one-member maps
			c.servers(server)
		} else if server.First("command", "url", "httpUrl").Exists() {
			c.Servers = append(c.Servers, transcript.Server{Name: name, Argv: c.expandAll(argv(server))})
			c.hook(server.Get("headersHelper").Str())
		}
	}
}

func argv(v transcript.Value) []string {
	return append(field.Strings(v.Get("command")), field.Strings(v.Get("args"))...)
}

// hook adds a command as written and with its plugin's folder filled in, since
// versions differ in whether the agent or the shell does that.
func (c *config) hook(command string) {
	for _, form := range []string{command, c.expand(command)} {
		if form != "" && !slices.Contains(c.Hooks[max(0, len(c.Hooks)-64):], form) {
			c.Hooks = append(c.Hooks, form)
		}
	}
}

func (c *config) helper(argv []string) {
	if len(argv) > 0 {
		c.Helpers = append(c.Helpers, c.expandAll(argv))
	}
}

func (c *config) expand(s string) string {
	for _, name := range []string{"${CLAUDE_PLUGIN_ROOT}", "${PLUGIN_ROOT}", "${extensionPath}"} {
		s = strings.ReplaceAll(s, name, c.root)
	}
	return strings.ReplaceAll(s, "${/}", "/")
}

func (c *config) expandAll(argv []string) []string {
	for i := range argv {
		argv[i] = c.expand(argv[i])
	}
	return argv
}

// pluginRoot returns the folder of the plugin that a file would belong to.
func pluginRoot(name string) string {
	dir := path.Dir(name)
	for _, folder := range []string{"/skills/", "/commands/"} {
		if i := strings.LastIndex(name, folder); i >= 0 && path.Ext(name) == ".md" {
			return name[:i]
		}
	}
	if base := path.Base(dir); base == "hooks" || strings.HasSuffix(base, "-plugin") {
		return path.Dir(dir)
	}
	return dir
}

// decode parses a file as JSON, or converts it. Its errors never quote the file, which may
// hold secrets.
func decode(ext string, data []byte) (none transcript.Value, _ error) {
	var doc any
	switch ext {
	case ".toml":
		if toml.Unmarshal(data, &doc) != nil {
			return none, errors.New("not valid TOML")
		}
	case ".md":
		front, ok := bytes.CutPrefix(data, []byte("---"))
		front, _, _ = bytes.Cut(front, []byte("\n---"))
		if !ok || yaml.Unmarshal(front, &doc) != nil {
			return none, nil
		}
	default:
		if v := transcript.Parse(string(data)); v.Exists() {
			return v, nil
		}
		if v := transcript.Parse(withoutComments(data)); v.Exists() {
			return v, nil
		}
		return none, errors.New("not valid JSON")
	}
	text, err := json.Marshal(doc)
	return transcript.Parse(string(text)), err
}

// withoutComments drops the comments and trailing commas of JSONC.
func withoutComments(data []byte) string {
	var out []byte
	for lexer := js.NewLexer(parse.NewInputBytes(slices.Clip(data))); ; {
		switch token, text := lexer.Next(); token {
		case js.ErrorToken:
			return string(out)
		case js.CommentToken, js.CommentLineTerminatorToken, js.WhitespaceToken, js.LineTerminatorToken:
		case js.CloseBraceToken, js.CloseBracketToken:
			out = append(bytes.TrimSuffix(out, []byte(",")), text...)
		default:
			out = append(out, text...)
		}
	}
}
