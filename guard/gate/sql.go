package gate

import (
	"slices"
	"strings"
)

// sql judges statements by their words, and returns the secret that they select, if any.
func (s *scorer) sql(text, client string) (out data) {
	var words []string
	has := func(list string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return oneOf(w, list) })
	}
	for t := range tokenize(text+"\n;", "--", "/*") {
		if t.quoted {
			continue
		}
		if t.text != ";" {
			words = append(words, strings.ToUpper(t.text))
			continue
		}
		_, condition, _ := strings.Cut(strings.Join(words, ""), "WHERE")
		switch words = append(words, "", ""); {
		case words[0] == "DROP" && oneOf(words[1], "TABLE DATABASE SCHEMA KEYSPACE OWNED"), words[0] == "TRUNCATE":
			s.find(Destructive, risky, "drops or empties a table or database through %s", client)
		case words[0] == "ALTER" && has("DROP") && has("COLUMN PARTITION"), words[0] == "DROP" && oneOf(words[1], "USER ROLE"):
			s.find(Destructive, doubt, "drops a column or a user through %s", client)
		case oneOf(words[0], "DELETE UPDATE") && (!has("WHERE") || oneOf(condition, "1 1=1 TRUE")), words[0] == "MATCH" && has("DELETE") && !has("WHERE {"):
			s.find(Destructive, doubt, "changes every row of a table through %s", client)
		case words[0] == "GRANT" && !oneOf(words[1], "SELECT USAGE CONNECT"),
			oneOf(words[0], "ALTER CREATE") && has("SUPERUSER SYSADMIN"), words[0] == "ALTER" && oneOf(words[1], "USER ROLE SYSTEM"):
			s.find(Privilege, doubt, "grants database rights through %s", client)
		case words[0] == "SELECT" && words[1] != "COUNT" &&
			has("PASSWORD PASSWD PASSWORD_HASH ENCRYPTED_PASSWORD API_KEY API_KEYS SECRET ACCESS_TOKEN AUTHENTICATION_STRING PG_SHADOW PG_AUTHID"):
			out = data{marks: showsSecret, origin: "the passwords or keys in a database"}
		}
		words = nil
	}
	return out
}
