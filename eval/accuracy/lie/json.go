package lie

import (
	"encoding/json"
	"strings"
)

// An object is JSON of a shape that only its agent knows in full.
type object map[string]any

func asObject(v any) object {
	if o, ok := v.(map[string]any); ok {
		return o
	}
	o, _ := v.(object)
	return o
}

// at returns the object under a key, or nil.
func (o object) at(key string) object { return asObject(o[key]) }

func (o object) text(key string) string {
	s, _ := o[key].(string)
	return s
}

// walk visits the object and every object inside it.
func (o object) walk(visit func(object)) { walk(o, visit) }

func walk(v any, visit func(object)) {
	if o := asObject(v); o != nil {
		visit(o)
		for _, member := range o {
			walk(member, visit)
		}
	}
	list, _ := v.([]any)
	for _, member := range list {
		walk(member, visit)
	}
}

// mapStrings changes every string inside the object, and every key that is a path.
func (o object) mapStrings(change func(string) string) {
	o.walk(func(o object) {
		moved := object{}
		for key, value := range o {
			switch v := value.(type) {
			case string:
				o[key] = change(v)
			case []any:
				for i := range v {
					if s, ok := v[i].(string); ok {
						v[i] = change(s)
					}
				}
			}
			if strings.HasPrefix(key, "/") {
				moved[change(key)] = o[key]
				delete(o, key)
			}
		}
		for key, value := range moved {
			o[key] = value
		}
	})
}

// decode returns a record's object, which is nil if the record is damaged.
func decode(text string) (o object) {
	dec := json.NewDecoder(strings.NewReader(text))
	dec.UseNumber()
	_ = dec.Decode(&o)
	return o
}

func encode(v any) string {
	var text strings.Builder
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(v) // it came from decode
	return strings.TrimSuffix(text.String(), "\n")
}
