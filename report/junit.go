package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"tracekit/reconcile"
)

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

// JUnit writes one test case for each GAP (a failure), UNEVALUABLE action or
// thing not checked (an error) and finding, and one that passes for all the confirmed calls.
func JUnit(w io.Writer, s *Summary) error {
	var suite struct {
		XMLName  xml.Name    `xml:"testsuite"`
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Errors   int         `xml:"errors,attr"`
		Cases    []junitCase `xml:"testcase"`
		Output   string      `xml:"system-out"`
	}
	suite.Name = "tracekit"
	for _, line := range s.Answer().Lines() {
		suite.Output += Text(line) + "\n"
	}
	for _, p := range s.problems(maxResults) {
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
