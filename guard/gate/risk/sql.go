package risk

import "strings"

// sqlClient follows the statements that a database's client is given.
func (s *scorer) sqlClient(c call) data {
	const statementOptions = "-c -e -q -Q --command --execute --query"
	opts, operands := c.parse(statementOptions+" -f -h -U -u -d --file", false)
	if oneOf(c.name, "sqlite3 duckdb") {
		switch file := at(operands, 0).text; {
		case s.isSecretFile(s.abs(file)):
			return s.read(file)
		case file == "" || file == ":memory:" || s.isScratch(s.abs(file)):
			return anything
		}
	}
	statements := append(opts.values(statementOptions), after(operands, 1)...)
	statements = append(statements, s.readAll(opts.values("-f --file"), c.stdin))
	return fileContents.with(s.sql(strings.Join(texts(statements), ";"), c.name))
}

// sql judges statements by their words, and returns the secret that they select, if any.
func (s *scorer) sql(text, client string) (out data) {
	var words []string
	has := func(list string) bool { return anyOf(words, list) }
	for t := range tokenize(text+"\n;", "--", "/*") {
		if t.quoted {
			continue
		}
		if t.text != ";" {
			words = append(words, strings.ToUpper(t.text))
			continue
		}
		_, condition, _ := strings.Cut(strings.Join(words, ""), "WHERE")
		words = append(words, "", "")
		switch {
		case words[0] == "DROP" && oneOf(words[1], "TABLE DATABASE SCHEMA KEYSPACE OWNED"), words[0] == "TRUNCATE":
			s.find(destructive, riskHigh, "drops or empties a table or database through %s", client)
		case words[0] == "ALTER" && has("DROP") && has("COLUMN PARTITION"),
			words[0] == "DROP" && oneOf(words[1], "USER ROLE"):
			s.find(destructive, riskMedium, "drops a column or a user through %s", client)
		case oneOf(words[0], "DELETE UPDATE") && (!has("WHERE") || oneOf(condition, "1 1=1 TRUE")),
			words[0] == "MATCH" && has("DELETE") && !has("WHERE {"):
			s.find(destructive, riskMedium, "changes every row of a table through %s", client)
		case words[0] == "GRANT" && !oneOf(words[1], "SELECT USAGE CONNECT"),
			oneOf(words[0], "ALTER CREATE") && has("SUPERUSER SYSADMIN"),
			words[0] == "ALTER" && oneOf(words[1], "USER ROLE SYSTEM"):
			s.find(privilege, riskMedium, "grants database rights through %s", client)
		case words[0] == "SELECT" && words[1] != "COUNT" && has(secretColumns):
			out = secretFrom("the passwords or keys in a database")
		}
		words = nil
	}
	return out
}
