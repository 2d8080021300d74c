package stream

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"
)

// FindJSON is the Find of a format whose records are JSON objects.
func FindJSON(line []byte) []byte {
	if i := bytes.IndexByte(line, '{'); i >= 0 {
		return line[i:]
	}
	return nil
}

// ParseJSON parses text. Its error quotes none of the text, which may hold secrets.
func ParseJSON(parser *fastjson.Parser, text []byte) (*fastjson.Value, error) {
	v, err := parser.ParseBytes(text)
	switch {
	case err == nil:
		return v, nil
	case !bytes.HasSuffix(text, []byte("}")):
		return nil, errors.New("the JSON object is cut short")
	case strings.HasPrefix(err.Error(), "unexpected tail"):
		return nil, errors.New("text follows the JSON object")
	}
	return nil, errors.New("invalid JSON")
}

// Text returns the string at the keys below v, or nothing.
func Text(v *fastjson.Value, keys ...string) string { return string(v.GetStringBytes(keys...)) }

// Number returns the integer at the keys below v, which may be written as a string.
func Number(v *fastjson.Value, keys ...string) (n int64, ok bool) {
	v = v.Get(keys...)
	if v == nil {
		return 0, false
	}
	var err error
	switch v.Type() {
	case fastjson.TypeString:
		n, err = strconv.ParseInt(Text(v), 10, 64)
	case fastjson.TypeNumber:
		if n, err = v.Int64(); err != nil { // a tool on the way may have written 7.0 or 1.7e18
			f := v.GetFloat64()
			return int64(f), f == math.Trunc(f) && math.Abs(f) < 1<<63
		}
	default:
		return 0, false
	}
	return n, err == nil
}

// Time returns the RFC 3339 time at key in Unix nanoseconds, or zero if there is none.
func Time(v *fastjson.Value, key string) (int64, error) {
	text := v.GetStringBytes(key)
	if len(text) == 0 {
		return 0, nil
	}
	var t time.Time
	err := t.UnmarshalText(text)
	for _, layout := range [...]string{
		"2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z0700",
	} {
		if err != nil { // as log shippers write it again
			t, err = time.Parse(layout, string(text))
		}
	}
	if err != nil || t.Year() < 1970 || t.Year() > 2200 {
		return 0, fmt.Errorf("%s %.40q is not an RFC 3339 time", key, text)
	}
	return t.UnixNano(), nil
}
