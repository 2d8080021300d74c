package transcript

import (
	"errors"
	"iter"
	"strconv"
	"strings"
	"unsafe"

	"github.com/valyala/fastjson"
)

// maxValues is how many values a record may hold, since each costs memory. One
// may be nested 300 deep.
const maxValues = 1 << 21

// A Value is part of a JSON record. The zero Value is absent. Asking a value for
// what it does not hold gives a zero, as formats change and records may be false.
type Value struct{ v *fastjson.Value }

// A Decoder parses records. Each Value holds until the next Decode; strings taken
// from it are copies.
type Decoder struct{ p fastjson.Parser }

// Decode parses one JSON value.
func (d *Decoder) Decode(text string) (Value, error) {
	if strings.IndexByte(text, 0) >= 0 || len(text) > 2*maxValues && commas(text) > maxValues {
		return Value{}, errors.New("a NUL byte or too many values")
	}
	v, err := d.p.Parse(text)
	return Value{v}, err
}

// DecodeBytes is Decode for text in a buffer, which it does not keep.
func (d *Decoder) DecodeBytes(text []byte) (Value, error) {
	return d.Decode(unsafe.String(unsafe.SliceData(text), len(text))) // the parser works on a copy
}

// commas counts those outside strings.
func commas(text string) (n int) {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == ',' || c == '[' || c == '{'):
			n++
		}
	}
	return n
}

// Parse returns the value in text, which is absent if text is not JSON.
func Parse(text string) Value {
	v, _ := new(Decoder).Decode(text)
	return v
}

func (v Value) is(t fastjson.Type) bool { return v.v != nil && v.v.Type() == t }

// Exists reports whether v is present, even as null.
func (v Value) Exists() bool { return v.v != nil }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return v.is(fastjson.TypeObject) }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return v.is(fastjson.TypeArray) }

// IsString reports whether v is a string.
func (v Value) IsString() bool { return v.is(fastjson.TypeString) }

// IsNumber reports whether v is a number.
func (v Value) IsNumber() bool { return v.is(fastjson.TypeNumber) }

// Bool reports whether v is true.
func (v Value) Bool() bool { return v.is(fastjson.TypeTrue) }

// Num returns a number.
func (v Value) Num() float64 { return v.v.GetFloat64() }

// Int returns a number without its fraction.
func (v Value) Int() int { return int(v.Num()) }

// Str returns a string.
func (v Value) Str() string { return string(v.v.GetStringBytes()) }

// String returns a string, or the JSON of any other value.
func (v Value) String() string {
	if v.v == nil || v.IsString() {
		return v.Str()
	}
	return v.v.String()
}

// Get follows a path of member names and array indexes, joined by dots. Of two
// members with one name the last counts, as it does for the agents.
func (v Value) Get(path string) Value {
	for more := true; more && v.v != nil; {
		var name string
		name, path, more = strings.Cut(path, ".")
		var next *fastjson.Value
		if object := v.v.GetObject(); object != nil {
			object.Visit(func(key []byte, member *fastjson.Value) {
				if string(key) == name {
					next = member
				}
			})
		} else if array := v.v.GetArray(); len(array) > 0 {
			if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(array) {
				next = array[i]
			}
		}
		v.v = next
	}
	return v
}

// First returns the first of the paths that leads to something other than null.
func (v Value) First(paths ...string) Value {
	for _, path := range paths {
		if m := v.Get(path); m.v != nil && !m.is(fastjson.TypeNull) {
			return m
		}
	}
	return Value{}
}

// Array returns the elements of an array. Any other value but null is a list of one.
func (v Value) Array() []Value {
	if v.v == nil || v.is(fastjson.TypeNull) {
		return nil
	} else if !v.IsArray() {
		return []Value{v}
	}
	elements := v.v.GetArray()
	list := make([]Value, len(elements))
	for i, e := range elements {
		list[i].v = e
	}
	return list
}

// Members yields the members of an object, or with no names the elements of an array.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		more := true
		v.v.GetObject().Visit(func(key []byte, member *fastjson.Value) { more = more && yield(string(key), Value{member}) })
		for _, e := range v.v.GetArray() {
			more = more && yield("", Value{e})
		}
	}
}
