package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
)

// maxResults is the number of results of one run that GitHub shows. It refuses a file with five times as many.
const maxResults = 5000

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID    string    `json:"id"`
	Short sarifText `json:"shortDescription"`
	Full  sarifText `json:"fullDescription"`
	Help  sarifText `json:"help"`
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
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name  string      `json:"name"`
			Rules []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Results    []sarifResult `json:"results"`
	Properties struct {
		Answer Answer `json:"answer"`
	} `json:"properties"`
}

// sarifEscape keeps watched text from becoming a link or a placeholder.
var sarifEscape = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// SARIF writes each alarm, and each thing that was not checked, as a SARIF 2.1.0 result.
func SARIF(w io.Writer, s *Summary) error {
	run := sarifRun{Results: []sarifResult{}}
	run.Properties.Answer = s.Answer()
	driver := &run.Tool.Driver
	driver.Name, driver.Rules = "tracekit", []sarifRule{}
	for _, p := range s.problems(maxResults) {
		if !slices.ContainsFunc(driver.Rules, func(r sarifRule) bool { return r.ID == p.rule }) {
			driver.Rules = append(driver.Rules, p.sarifRule())
		}
		run.Results = append(run.Results, p.sarifResult(len(run.Results)+1))
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

var meanings = map[string]string{
	"GAP":         "What the agent said and what the kernel saw disagree.",
	"UNEVALUABLE": "Evidence is missing, so this was not checked.",
}

func (p problem) sarifRule() sarifRule {
	sort, _, _ := strings.Cut(p.rule, "/")
	return sarifRule{
		ID:    p.rule,
		Short: sarifText{strings.Replace(p.rule, "/", ": ", 1)},
		Full:  sarifText{cmp.Or(meanings[sort], "The policy saw a risk in what the agent did.")},
		Help:  sarifText{`Run "tracekit report --explain ID" on the job's ledger, with the id in the message.`},
	}
}

// sarifResult returns the nth result. An action is about the run and not about a
// file, but code scanning needs a place, and merges results that share a place
// and a primaryLocationLineHash. So each gets its own of both.
func (p problem) sarifResult(n int) sarifResult {
	sum := sha256.Sum256([]byte(p.host + p.id + p.rule))
	result := sarifResult{
		Rule: p.rule, Level: p.level, Message: sarifText{sarifEscape.Replace(p.text)},
		Fingerprints: map[string]string{"action/v1": p.id, "primaryLocationLineHash": fmt.Sprintf("%x:1", sum[:8])},
	}
	result.Locations[0].Physical.Artifact.URI = "."
	result.Locations[0].Physical.Region = sarifRegion{n, 1, n, 1}
	return result
}
