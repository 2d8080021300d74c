package codex

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// Limits on the scripts that are analysed. Beyond them, commands are known from
// their items alone.
const (
	maxScript = 2 << 20
	maxUses   = 1024
)

// A program is what the text of a script shows, without running it.
type program struct {
	// uses are the calls of command and patch tools whose arguments are literal.
	uses []use
	// computed says that there may be other calls of those tools.
	computed bool
	// mentions counts the name "tools", and calls its use as tools.NAME(...).
	mentions, calls int
	// repeats says that there is a loop or a function.
	repeats bool
}

// A use is a call of a tool.
type use struct {
	tool string
	args members
	// typesComputed marks a write_stdin whose text is not literal.
	typesComputed bool
	// folderComputed marks a command whose workdir is not literal.
	folderComputed bool
}

func (p *program) single() bool { return p.mentions == 1 && !p.repeats && !p.computed }

func analyse(source string) *program {
	p := &program{computed: true}
	if len(source) > maxScript {
		return p
	}
	tree, err := js.Parse(parse.NewInputString(source), js.Options{Inline: true})
	if err != nil {
		return p
	}
	p.computed = false
	js.Walk(p, tree)
	p.computed = p.computed || p.mentions != p.calls
	return p
}

func (p *program) Exit(js.INode) {}

func (p *program) Enter(node js.INode) js.IVisitor {
	switch n := node.(type) {
	case *js.Var:
		switch string(n.Name()) {
		case "tools":
			p.mentions++
		case "eval", "Function", "globalThis":
			p.computed = true
		}
	case *js.ForStmt, *js.ForInStmt, *js.ForOfStmt, *js.WhileStmt, *js.DoWhileStmt, *js.FuncDecl, *js.ArrowFunc,
		*js.MethodDecl:
		p.repeats = true
	case *js.CallExpr:
		if dot, ok := n.X.(*js.DotExpr); ok {
			if v, ok := dot.X.(*js.Var); ok && string(v.Name()) == "tools" {
				p.calls++
				p.call(dot.Y.String(), n.Args.List)
			}
		}
	}
	return p
}

func (p *program) call(tool string, args []js.Arg) {
	var need string
	switch tool {
	case "exec_command":
		need = "cmd"
	case "shell_command", "shell":
		need = "command"
	case "write_stdin":
		need = "chars"
	case "apply_patch":
		need = "input"
	default:
		return
	}
	given := members{{}}
	if len(args) > 0 {
		given = membersOf(args[0].Value, need)
	}
	// A computed folder changes where a patch's relative paths lead.
	needed, folder := given.named(need), given.named("workdir")
	patchInUnknownFolder := !folder.literal && strings.Contains(needed.text, "*** Begin Patch")
	computed := !given.named("").literal || !needed.literal || patchInUnknownFolder
	if len(p.uses) >= maxUses || computed && tool != "write_stdin" {
		p.computed = true
		return
	}
	p.uses = append(p.uses, use{tool, given, computed, !folder.literal})
}

// A member of an object has text if it is a literal string. The name "" stands
// for members whose names are not known.
type member struct {
	name, text string
	literal    bool
}

type members []member

// named returns the member that counts. One that is absent is a literal nothing.
func (list members) named(name string) member {
	for _, m := range slices.Backward(list) {
		if m.name == name {
			return m
		}
	}
	return member{literal: true}
}

// json returns the members as an object of strings.
func (list members) json() string {
	text := append(make([]byte, 0, 256), '{')
	for i, m := range list {
		name, _ := json.Marshal(m.name) // strings always encode
		value, _ := json.Marshal(m.text)
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(append(text, name...), ':'), value...)
	}
	return string(append(text, '}'))
}

// membersOf takes a string in place of the object as the member named whole.
func membersOf(e js.IExpr, whole string) members {
	object, ok := e.(*js.ObjectExpr)
	if !ok {
		if text, ok := literalString(e); ok {
			return members{{whole, text, true}}
		}
		return members{{}}
	}
	list := make(members, len(object.List))
	for i, property := range object.List {
		if m := &list[i]; property.Name != nil && !property.Name.IsComputed() {
			m.name = strings.Trim(string(property.Name.Literal.Data), `"'`)
			m.text, m.literal = literalString(property.Value)
			m.literal = m.literal && m.name != ""
		}
	}
	return list
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func literalString(e js.IExpr) (string, bool) {
	switch n := e.(type) {
	case *js.LiteralExpr:
		if n.TokenType == js.StringToken {
			return unescape(string(n.Data[1 : len(n.Data)-1]))
		}
	case *js.TemplateExpr:
		if len(n.List) > 0 {
			break
		}
		text := lineEnds.Replace(string(n.Tail[1 : len(n.Tail)-1]))
		if n.Tag == nil {
			return unescape(text)
		}
		return text, n.Tag.String() == "(String.raw)"
	}
	return "", false
}

// unescape gives the value of the text between a string's quotes.
func unescape(s string) (string, bool) {
	if !strings.Contains(s, `\`) {
		return s, true
	}
	out := make([]uint16, 0, len(s))
	for {
		before, rest, more := strings.Cut(s, `\`)
		for _, r := range before {
			out = utf16.AppendRune(out, r)
		}
		if !more || rest == "" {
			return string(utf16.Decode(out)), !more
		}
		var digits string
		switch c := rest[0]; {
		case strings.HasPrefix(rest, "u{"):
			digits, s, _ = strings.Cut(rest[2:], "}")
		case c == 'u' && len(rest) >= 5:
			digits, s = rest[1:5], rest[5:]
		case c == 'x' && len(rest) >= 3:
			digits, s = rest[1:3], rest[3:]
		case c == '\n':
			s = rest[1:]
			continue
		case c == '\r', c == 0xe2, '1' <= c && c <= '9', c == '0' && len(rest) > 1 && '0' <= rest[1] && rest[1] <= '9':
			return "", false // octal and unusual line ends are left to the item
		default:
			if i := strings.IndexByte(`bfnrtv0\`, c); i >= 0 {
				out, s = append(out, uint16("\b\f\n\r\t\v\x00\\"[i])), rest[1:]
			} else {
				s = rest
			}
			continue
		}
		code, err := strconv.ParseUint(digits, 16, 21)
		if err != nil {
			return "", false
		}
		if code <= 0xffff {
			out = append(out, uint16(code))
		} else {
			out = utf16.AppendRune(out, rune(code))
		}
	}
}
