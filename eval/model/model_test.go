package model

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func post(s *Server, path, body string) string {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
	return w.Body.String()
}

func TestEachAPIPlaysItsScriptInOrder(t *testing.T) {
	for _, api := range []struct{ path, request, call string }{
		{"/v1/messages", `{"stream":true,"tools":[{}],"messages":[{"role":"user","content":"PROMPT"}]}`,
			`"partial_json":"{\"cmd\":\"ls\"}"`},
		{"/v1/responses", `{"input":[{"role":"developer","tools":[{}]},{"role":"user","content":[{"text":"PROMPT"}]}]}`,
			`"arguments":"{\"cmd\":\"ls\"}"`},
		{"/v1beta/models/m:streamGenerateContent",
			`{"tools":[{}],"contents":[{"role":"user","parts":[{"text":"PROMPT"}]}]}`, `"args":{"cmd":"ls"}`},
	} {
		s := &Server{Scripts: map[string][]Step{"work": {{Calls: []Call{{Name: "run", Args: object{"cmd": "ls"}}}}}}}
		ask := func(prompt string) string {
			return post(s, api.path, strings.Replace(api.request, "PROMPT", prompt, 1))
		}

		ask("Think of a title")
		if got := ask(Mention("work") + " Write a detailed summary of the conversation"); !strings.Contains(got,
			Mention("work")) {
			t.Errorf("%s: the summary drops the script: %s", api.path, got)
		}
		if s.Unplayed() == nil {
			t.Errorf("%s: a side request used up a step", api.path)
		}
		for _, want := range []string{api.call, Closing("work")} {
			if got := ask(Mention("other") + Mention("work")); !strings.Contains(got, want) {
				t.Errorf("%s: got %s, want it to hold %s", api.path, got, want)
			}
		}
		if err := s.Unplayed(); err != nil {
			t.Error(err)
		}
	}
}
