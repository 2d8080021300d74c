package codex

import (
	"encoding/json"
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

// A use is a call of a tool, with its literal arguments as JSON.
type use struct {
	tool, args string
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
	case *js.ForStmt, *js.ForInStmt, *js.ForOfStmt, *js.WhileStmt, *js.DoWhileStmt, *js.FuncDecl, *js.ArrowFunc, *js.MethodDecl:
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
	members, unknown := map[string]string{}, map[string]bool{"": len(args) == 0}
	if len(args) > 0 {
		members, unknown = literalMembers(args[0].Value, need)
	}
	// A computed folder changes where a patch's relative paths lead.
	computed := unknown[""] || unknown[need] || unknown["workdir"] && strings.Contains(members[need], "*** Begin Patch")
	if len(p.uses) >= maxUses || computed && tool != "write_stdin" {
		p.computed = true
		return
	}
	text, _ := json.Marshal(members) // strings always encode
	p.uses = append(p.uses, use{tool, string(text), computed, unknown["workdir"]})
}

// literalMembers splits an object's members into literal strings and the rest.
// The name "" stands for members whose names are not known. A string in place of
// the object is the member named whole.
func literalMembers(e js.IExpr, whole string) (known map[string]string, unknown map[string]bool) {
	known, unknown = map[string]string{}, map[string]bool{}
	object, ok := e.(*js.ObjectExpr)
	if !ok {
		known[whole], ok = literalString(e)
		unknown[""] = !ok
		return known, unknown
	}
	for _, member := range object.List {
		if member.Name == nil || member.Name.IsComputed() {
			unknown[""] = true
			continue
		}
		name := strings.Trim(string(member.Name.Literal.Data), `"'`)
		known[name], ok = literalString(member.Value)
		unknown[name] = !ok
	}
	return known, unknown
}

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
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(n.Tail[1 : len(n.Tail)-1]))
		if n.Tag == nil {
			return unescape(text)
		}
		return text, n.Tag.String() == "(String.raw)"
	}
	return "", false
}

// unescape gives the value of the text between a string's quotes.
func unescape(s string) (string, bool) {
	var out []uint16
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
