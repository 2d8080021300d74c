package record

import (
	"encoding/json"
	"reflect"
	"testing"

	"tracekit/sensor"
	"tracekit/signer/ledger"
)

// populate gives every exported field a value that is not zero.
func populate(v reflect.Value) {
	switch kind := v.Kind(); {
	case !v.CanSet():
	case v.Type() == reflect.TypeOf(noon):
		v.Set(reflect.ValueOf(noon))
	case kind == reflect.String:
		v.SetString("a \xff <text>\n")
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(1)
	case v.CanUint():
		v.SetUint(1)
	case v.CanFloat():
		v.SetFloat(0.5)
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		populate(v.Elem())
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			populate(field)
		}
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		populate(v.Index(0))
	case kind == reflect.Array:
		populate(v.Index(0))
	case kind == reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		populate(key)
		populate(value)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	}
}

func TestEveryFieldIsReadAsItsEncoderWouldReadIt(t *testing.T) {
	var whole, want Record
	populate(reflect.ValueOf(&whole).Elem())
	line, err := json.Marshal(whole)
	must(t, err, json.Unmarshal(line, &want))
	got, err := Decode(ledger.Record{Data: line})
	must(t, err)
	got.Raw = nil
	if !reflect.DeepEqual(got, &want) || got.Decision.Latency != 1 || got.Verdict.Counts[sensor.Kind(1)] != 1 {
		t.Errorf("%s\nis read as\n%+v", line, got)
	}
}
