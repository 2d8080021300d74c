package ocsf

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tracekit/reconcile"
	"tracekit/sensor"
)

// A shape is what OCSF 1.8.0, with its host profile, asks of a class or an object.
// It lists only the attributes and values that we use.
type shape struct {
	// Each is a list of words. An object has all that are required, at least one of someOf, and no others but optional.
	required, someOf, optional string
	// enums gives the caption of each value of an attribute.
	enums map[string]captions
}

type captions map[float64]string

const (
	everyEvent = "activity_id category_uid class_uid metadata severity_id time type_uid "
	anyEvent   = "activity_name category_name class_name severity message count unmapped actor device "
)

var classShapes = map[float64]shape{
	1001: {required: everyEvent + "actor device file", optional: anyEvent + "file_result", enums: map[string]captions{
		"activity_id": {1: "Create", 2: "Read", 3: "Update", 4: "Delete", 5: "Rename", 7: "Set Security"},
	}},
	1007: {
		required: everyEvent + "actor device process", optional: anyEvent + "exit_code launch_type_id",
		enums: map[string]captions{
			"activity_id":    {1: "Launch", 2: "Terminate", 3: "Open", other: "Other"},
			"launch_type_id": {2: "Fork", 3: "Exec"},
		},
	},
	2004: {required: everyEvent + "finding_info", optional: anyEvent + "evidences is_alert", enums: map[string]captions{
		"activity_id": {1: "Create", 2: "Update"},
	}},
	4001: {
		required: everyEvent, someOf: "src_endpoint dst_endpoint", optional: anyEvent + "connection_info",
		enums: map[string]captions{"activity_id": {1: "Open", 4: "Fail", 7: "Listen"}},
	},
}

var severityCaptions = captions{1: "Informational", 2: "Low", 3: "Medium", 4: "High"}

var (
	processShape  = shape{someOf: "pid uid", optional: "name cmd_line working_directory file parent_process"}
	endpointShape = shape{someOf: "ip name", optional: "port"}
	fileShape     = shape{required: "name type_id", optional: "path", enums: map[string]captions{
		"type_id": {0: "Unknown", 2: "Folder", 7: "Symbolic Link"},
	}}
)

// objectShapes has the shape of each attribute that holds an object.
var objectShapes = map[string]shape{
	"metadata": {required: "product version", optional: "profiles correlation_uid"},
	"product":  {someOf: "name", optional: "vendor_name version"},
	"device":   {required: "type_id", someOf: "name hostname", enums: map[string]captions{"type_id": {0: "Unknown"}}},
	"actor":    {someOf: "process user session app_name"},
	"user":     {someOf: "uid"},
	"session":  {optional: "uid"},
	"process":  processShape, "parent_process": processShape,
	"file": fileShape, "file_result": fileShape,
	"src_endpoint": endpointShape, "dst_endpoint": endpointShape,
	"connection_info": {required: "direction_id", optional: "protocol_name", enums: map[string]captions{
		"direction_id": {1: "Inbound", 2: "Outbound"},
	}},
	"finding_info": {required: "uid", optional: "title desc types analytic"},
	"analytic": {required: "type_id", someOf: "name", enums: map[string]captions{
		"type_id": {1: "Rule", 2: "Behavioral"},
	}},
	"evidences": {someOf: "actor process file src_endpoint dst_endpoint connection_info data", optional: "name"},
}

type object = map[string]any

// faults returns how an object, and those in it, depart from their shapes.
func (s shape) faults(at string, o object) (found []string) {
	has := func(name string) bool { return o[name] != nil && o[name] != "" }
	for name := range strings.FieldsSeq(s.required) {
		if !has(name) {
			found = append(found, at+" lacks "+name)
		}
	}
	if s.someOf != "" && !slices.ContainsFunc(strings.Fields(s.someOf), has) {
		found = append(found, at+" needs one of "+s.someOf)
	}
	known := strings.Fields(s.required + " " + s.someOf + " " + s.optional)
	for name, value := range o {
		if !slices.Contains(known, name) {
			found = append(found, at+" has the unknown "+name)
		}
		if number, _ := value.(float64); s.enums[name] != nil && s.enums[name][number] == "" {
			found = append(found, fmt.Sprint(at, ".", name, " is ", value))
		}
		found = append(found, faultsWithin(at, name, value)...)
	}
	return found
}

func faultsWithin(at, name string, value any) (found []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			found = append(found, faultsWithin(at, name, item)...)
		}
	case object:
		if isFreeForm := name == "unmapped" || name == "data"; !isFreeForm {
			found = objectShapes[name].faults(at+"."+name, value)
		}
	}
	return found
}

func eventFaults(e object) []string {
	number := func(name string) float64 {
		n, _ := e[name].(float64)
		return n
	}
	class, activity := number("class_uid"), number("activity_id")
	found := classShapes[class].faults("event", e)
	if number("type_uid") != class*100+activity || int(number("category_uid")) != int(class)/1000 {
		found = append(found, "its ids disagree")
	}
	if activity != other && e["activity_name"] != classShapes[class].enums["activity_id"][activity] {
		found = append(found, "activity_name is not the caption of its id")
	}
	if e["severity"] != severityCaptions[number("severity_id")] {
		found = append(found, "severity is not the caption of its id")
	}
	return found
}

// everyEffect returns each kind of effect bare, and filled in with each flag that changes its event.
func everyEffect() (all []sensor.Effect) {
	for kind := sensor.Fork; kind <= sensor.Stop; kind++ {
		all = append(all, sensor.Effect{Kind: kind, Time: noon})
		for _, flags := range []sensor.Flags{0, sensor.New, sensor.Dir, sensor.Symbolic, sensor.Failed} {
			all = append(all, sensor.Effect{
				Kind: kind, Time: noon, Flags: flags, Count: 2, Process: sensor.ProcessID{PID: 8},
				Parent: sensor.ProcessID{PID: 7}, Path: "/a", To: "/b", Cwd: "/", Argv: []string{"a"},
				Addr: "192.0.2.1:443", Proto: "tcp",
			})
		}
	}
	return all
}

func TestEventsFollowTheSchema(t *testing.T) {
	gap := reconcile.Verdict{
		ID: "a", Time: noon, Label: reconcile.Gap, Agent: "claude", Session: "s", Rule: "r", Effects: everyEffect(),
	}
	for _, level := range []string{"low", "medium", "high"} {
		gap.Findings = append(gap.Findings, reconcile.Finding{Rule: level, Severity: level})
	}
	_, text := events(t, func(w *Writer) (err error) {
		for _, effect := range everyEffect() {
			err = errors.Join(err, w.Effect(&effect))
		}
		for _, gap.Reason = range []reconcile.Reason{reconcile.Unreported, reconcile.Mismatch} {
			err = errors.Join(err, w.Verdict(&gap))
		}
		return err
	})
	types := map[any]bool{}
	for line := range strings.Lines(text) {
		var e object
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatal(err)
		}
		types[e["type_uid"]] = true
		if found := eventFaults(e); len(found) > 0 {
			t.Errorf("%q in %s", found, line)
		}
	}
	for class, s := range classShapes {
		for activity, caption := range s.enums["activity_id"] {
			if !types[class*100+activity] {
				t.Errorf("no event of class %v is %s", class, caption)
			}
		}
	}
}
