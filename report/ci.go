package report

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"tracekit/reconcile"
)

// A problem is one thing for a CI system to show.
type problem struct {
	id, rule, title, text string
	// level is SARIF's: error fails the job, and warning and note do not.
	level string
}

func (s *Summary) problems() []problem {
	var problems []problem
	alarms, _ := s.Alarms()
	for _, v := range alarms {
		text := Style{}.Verdict(v.Verdict)
		title := Style{Width: 120}.cut(Text(v.Summary), 0)
		if level := map[reconcile.Label]string{reconcile.Gap: "error", reconcile.Unevaluable: "warning"}[v.Label]; level != "" {
			problems = append(problems, problem{v.ID, string(v.Label) + "/" + string(v.Reason), title, text, level})
		}
		for _, f := range v.Findings {
			p := problem{v.ID, "finding/" + Text(f.Rule), title, text, "note"}
			if f.Fails {
				p.level = "error"
			}
			problems = append(problems, p)
		}
	}
	if a := s.Answer(); a.Status == StatusUnchecked && s.Count(reconcile.Unevaluable) == 0 {
		answer := a.Headline
		problems = append(problems, problem{"nothing", "UNEVALUABLE/nothing-to-reconcile", answer, answer, "warning"})
	}
	return problems
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID          string    `json:"id"`
	Description sarifText `json:"shortDescription"`
}

type sarifResult struct {
	Rule         string            `json:"ruleId"`
	Level        string            `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    [1]sarifLocation  `json:"locations"`
	Fingerprints map[string]string `json:"partialFingerprints"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
	} `json:"physicalLocation"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name  string      `json:"name"`
			Rules []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Results []sarifResult `json:"results"`
}

// sarifEscape keeps watched text from becoming a link or a placeholder.
var sarifEscape = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// SARIF writes each GAP, UNEVALUABLE action and finding as a SARIF 2.1.0 result.
func SARIF(w io.Writer, s *Summary) error {
	run := sarifRun{Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name, driver.Rules = "tracekit", []sarifRule{}
	for _, p := range s.problems() {
		if rule := (sarifRule{p.rule, sarifText{strings.Replace(p.rule, "/", ": ", 1)}}); !slices.Contains(driver.Rules, rule) {
			driver.Rules = append(driver.Rules, rule)
		}
		result := sarifResult{Rule: p.rule, Level: p.level, Message: sarifText{sarifEscape.Replace(p.text)},
			Fingerprints: map[string]string{"action/v1": p.id}}
		// An action is about the run, not a line, but code scanning needs a place.
		result.Locations[0].Physical.Artifact.URI = "."
		run.Results = append(run.Results, result)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	Failure *junitDetail `xml:"failure"`
	Error   *junitDetail `xml:"error"`
	Output  string       `xml:"system-out,omitempty"`
}

type junitDetail struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes one test case for each GAP (a failure), UNEVALUABLE action (an
// error) and finding, and one that passes for all the confirmed calls.
func JUnit(w io.Writer, s *Summary) error {
	var suite struct {
		XMLName  xml.Name    `xml:"testsuite"`
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Errors   int         `xml:"errors,attr"`
		Cases    []junitCase `xml:"testcase"`
	}
	suite.Name = "tracekit"
	for _, p := range s.problems() {
		c := junitCase{Name: p.id + " " + p.title, Class: "tracekit." + strings.Replace(p.rule, "/", ".", 1)}
		switch detail := (&junitDetail{p.rule, p.text}); p.level {
		case "error":
			c.Failure = detail
			suite.Failures++
		case "warning":
			c.Error = detail
			suite.Errors++
		default:
			c.Output = p.text
		}
		suite.Cases = append(suite.Cases, c)
	}
	suite.Cases = append(suite.Cases, junitCase{Name: "confirmed calls", Class: "tracekit.CONFIRMED",
		Output: plural(s.Count(reconcile.Confirmed), "call")})
	suite.Tests = len(suite.Cases)
	text, err := xml.MarshalIndent(suite, "  ", "  ")
	_, werr := fmt.Fprintf(w, "%s<testsuites>\n%s\n</testsuites>\n", xml.Header, text)
	return cmp.Or(err, werr)
}
