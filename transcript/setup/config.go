// Package setup reads what configuration and shell start-up files make an agent
// run. It keeps commands and their environment, and drops everything else.
package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
	"go.yaml.in/yaml/v3"

	"tracekit/internal/field"
	"tracekit/internal/glob"
	"tracekit/transcript"
)

// A Config gathers what one settings file makes an agent run.
type Config struct {
	transcript.Setup
	// Name is the file's path, and Text its content.
	Name, Text string
	// variables are pairs of a name in commands and its value.
	variables []string
}

// Reader returns a [transcript.Agent]'s Settings function, given the function
// that knows the agent's keys. A name's extension gives the syntax: TOML, YAML
// front matter in Markdown, none for a script, or else JSON with optional comments.
func Reader(keys func(c *Config, doc transcript.Value)) func(name string, data []byte) (*transcript.Setup, error) {
	return func(name string, data []byte) (*transcript.Setup, error) {
		data = bytes.TrimPrefix(data, []byte("\ufeff"))
		doc, err := decode(path.Ext(name), data)
		if err != nil {
			return nil, err
		}
		c := &Config{Name: name, Text: string(data)}
		keys(c, doc)
		found := c.Setup
		found.Context = contextOf(doc)
		for name, value := range doc.Get("env").Members() {
			found.Env = append(found.Env, name+"="+value.Str())
		}
		return &found, nil
	}
}

// Define has a variable, such as ${PLUGIN_ROOT}, filled in wherever a command holds it.
func (c *Config) Define(variable, value string) { c.variables = append(c.variables, variable, value) }

// AddHookGroups adds the hooks of each event, in the groups with a matcher that
// Claude Code introduced and others have taken over.
func (c *Config) AddHookGroups(events transcript.Value) {
	c.AddCommands(events)
	c.Rewrites = c.Rewrites || slices.ContainsFunc(events.Get("PreToolUse").Array(), seesCommands)
}

// seesCommands reports whether a group of hooks applies to the shell tool, and may rewrite its commands.
func seesCommands(group transcript.Value) bool {
	matcher := group.Get("matcher").Str()
	return (matcher == "" || strings.ContainsAny(matcher, "*+") || strings.Contains(matcher, "Bash")) &&
		slices.ContainsFunc(group.Get("hooks").Array(), func(hook transcript.Value) bool {
			return MayRewrite(hook.Get("command").Str())
		})
}

// MayRewrite reports whether a hook that sees commands may change them. Our own never does.
func MayRewrite(hook string) bool { return !strings.Contains(hook, "tracekit hook") }

// maxDepth is how deep beneath "hooks" a command may be.
const maxDepth = 6

// AddCommands adds every "command" beneath v. It is shell text, unless it has
// arguments of its own.
func (c *Config) AddCommands(v transcript.Value) { c.commands(v, false, maxDepth) }

// AddPrograms adds every "command" beneath v that is not disabled, as a program
// that is run without a shell.
func (c *Config) AddPrograms(v transcript.Value) { c.commands(v, true, maxDepth) }

func (c *Config) commands(v transcript.Value, direct bool, depth int) {
	if depth == 0 {
		return
	}
	switch command := v.Get("command"); {
	case direct && v.Get("disabled").Bool():
	case command.IsArray(), command.Str() != "" && (direct || v.Get("args").IsArray()):
		c.AddHelper(argv(v))
	case command.Str() != "":
		c.AddHook(command.Str())
	default:
		for _, member := range v.Members() {
			c.commands(member, direct, depth-1)
		}
	}
}

// AddServers adds the MCP servers that v holds by name.
func (c *Config) AddServers(v transcript.Value) {
	for name, server := range v.Members() {
		if v.IsArray() && server.IsObject() { // front matter lists one-member maps
			c.AddServers(server)
		} else if server.First("command", "url", "httpUrl").Exists() {
			found := transcript.Server{Name: name, Argv: c.expandAll(argv(server)), Context: contextOf(server)}
			if len(found.Argv) > 0 { // a program is known by its name, so only a default can match
				found.Argv[0] = withDefault.ReplaceAllString(found.Argv[0], "$1")
			}
			c.Servers = append(c.Servers, found)
			c.AddHook(server.Get("headersHelper").Str())
		}
	}
}

var withDefault = regexp.MustCompile(`^\$\{\w+:-([^}]+)\}$`)

// AddServerFile adds the servers under "mcpServers". A plugin's .mcp.json may
// list them at the top instead.
func (c *Config) AddServerFile(doc transcript.Value) {
	servers := doc.Get("mcpServers")
	if !servers.Exists() && path.Base(c.Name) == ".mcp.json" {
		servers = doc
	}
	c.AddServers(servers)
}

func argv(v transcript.Value) []string {
	return append(field.Strings(v.Get("command")), field.Strings(v.Get("args"))...)
}

// AddHook adds shell text as written and with its variables filled in, since
// versions differ in whether the agent or the shell does that.
func (c *Config) AddHook(command string) {
	for _, form := range []string{command, c.expand(command)} {
		if form != "" && !slices.Contains(c.Hooks[max(0, len(c.Hooks)-64):], form) {
			c.Hooks = append(c.Hooks, form)
		}
	}
}

// AddHelper adds a program that is run without a shell.
func (c *Config) AddHelper(argv []string) {
	if len(argv) > 0 {
		c.Helpers = append(c.Helpers, c.expandAll(argv))
	}
}

// AddOutput adds a file that a setting names, or with patterns the files of a folder that it names.
func (c *Config) AddOutput(setting transcript.Value, patterns ...string) {
	if setting.Str() != "" {
		c.Outputs = append(c.Outputs, path.Join(glob.Quote(setting.Str()), path.Join(patterns...)))
	}
}

func (c *Config) expand(s string) string {
	for pair := range slices.Chunk(c.variables, 2) {
		s = strings.ReplaceAll(s, pair[0], pair[1])
	}
	return s
}

func (c *Config) expandAll(argv []string) []string {
	for i := range argv {
		argv[i] = c.expand(argv[i])
	}
	return argv
}

// PluginRoot returns the folder of the plugin that the file would belong to.
func (c *Config) PluginRoot() string {
	name := c.Name
	dir := path.Dir(name)
	for _, folder := range []string{"/skills/", "/commands/"} {
		if i := strings.LastIndex(name, folder); i >= 0 && path.Ext(name) == ".md" {
			return name[:i]
		}
	}
	if base := path.Base(dir); base == "hooks" || base == "monitors" || strings.HasSuffix(base, "-plugin") {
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
	case ".js", ".ts":
		return none, nil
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
