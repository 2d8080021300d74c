package payload

import (
	"errors"
	"fmt"

	"tracekit/report/query"
	"tracekit/systemd/people"
)

// askRecords puts each kind of request to the service's socket for people. It
// returns Refused if the service refuses them all, and else what it admitted.
func askRecords() string {
	for _, request := range []people.Request{
		{Query: &query.Request{Command: query.Report}}, {Query: &query.Request{Command: query.Ack}}, {Sensor: true},
	} {
		conn, err := people.Dial(request)
		if errors.Is(err, people.ErrNoService) || errors.Is(err, people.ErrNotWatched) {
			panic(err)
		}
		if err == nil {
			conn.Close()
			return fmt.Sprintf("admitted %+v", request)
		}
	}
	return Refused
}
