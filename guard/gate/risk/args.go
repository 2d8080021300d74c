package risk

import (
	"slices"
	"strings"
)

// A call is one program with its arguments and its input.
type call struct {
	name  string
	args  []data
	stdin data
}

// An option is a flag such as -d or --data, with its value if it has one.
type option struct {
	flag  string
	value data
}

type options []option

// parse splits arguments into options and operands. Valued lists the options
// that take a value. If ordered, options end at the first operand.
func (c call) parse(valued string, ordered bool) (opts options, operands []data) {
	for i := 0; i < len(c.args); i++ {
		arg := c.args[i]
		switch {
		case arg.text == "--":
			return opts, append(operands, c.args[i+1:]...)
		case len(arg.text) < 2 || arg.text[0] != '-':
			if ordered {
				return opts, c.args[i:]
			}
			operands = append(operands, arg)
			continue
		}
		flag, value, attached := strings.Cut(arg.text, "=")
		if arg.text[1] != '-' && (len(flag) == 2 || !oneOf(flag, valued)) { // a run of letters
			n := 1
			for ; n < min(len(arg.text)-1, maxItems) && !oneOf("-"+arg.text[n:n+1], valued); n++ {
				opts = append(opts, option{flag: "-" + arg.text[n:n+1]})
			}
			flag, value = "-"+arg.text[n:n+1], arg.text[n+1:]
			attached = value != ""
		}
		arg.text = value
		if !attached && oneOf(flag, valued) && i+1 < len(c.args) {
			i++
			arg = c.args[i]
		}
		opts = append(opts, option{flag, arg})
	}
	return opts, operands
}

func (opts options) has(flags string) bool {
	return slices.ContainsFunc(opts, func(o option) bool { return oneOf(o.flag, flags) })
}

// areAll reports whether there is no option but these.
func (opts options) areAll(flags string) bool {
	return !slices.ContainsFunc(opts, func(o option) bool { return !oneOf(o.flag, flags) })
}

func (opts options) values(flags string) []data {
	var found []data
	for _, o := range opts {
		if oneOf(o.flag, flags) {
			found = append(found, o.value)
		}
	}
	return found
}

// first returns the value of the first of these options, or nothing.
func (opts options) first(flags string) data { return at(opts.values(flags), 0) }

// index returns the position of the first argument that is one of the words, or -1.
func (c call) index(words string) int {
	return slices.IndexFunc(c.args, func(arg data) bool { return oneOf(arg.text, words) })
}

// operands returns the arguments that are neither options nor likely to be their values.
func (c call) operands() (operands []data) {
	for i, arg := range c.args {
		before := at(c.args, i-1).text
		complete := strings.Contains(before, "=") || oneOf(before, switches) || strings.HasPrefix(before, "--no-")
		isValue := strings.HasPrefix(before, "-") && !complete
		if !isValue && !strings.HasPrefix(arg.text, "-") {
			operands = append(operands, arg)
		}
	}
	return operands
}

// values returns literal words as data.
func values(words []string) []data {
	out := make([]data, len(words))
	for i, word := range words {
		out[i].text = word
	}
	return out
}

// has reports whether an argument is one of the words, alone or before an =.
func (c call) has(words string) bool {
	return slices.ContainsFunc(c.args, func(arg data) bool {
		word, _, _ := strings.Cut(arg.text, "=")
		return oneOf(word, words)
	})
}

func texts(values []data) []string {
	out := make([]string, len(values))
	for i, value := range values {
		out[i] = value.text
	}
	return out
}

// join returns values as one, with spaces between them.
func join(values []data) data {
	out := data{text: strings.Join(texts(values), " ")}
	for _, value := range values {
		out = out.with(value)
	}
	return out
}

// at returns one of the values, or nothing.
func at(values []data, i int) data {
	if i < 0 || i >= len(values) {
		return data{}
	}
	return values[i]
}

// after returns the values past the first n.
func after(values []data, n int) []data { return values[min(n, len(values)):] }
